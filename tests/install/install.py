"""usage: install.py BUILD_FOLDER. Installs the build, moves it, and uses it as an outside project would."""
import re
import shlex
import unittest
from pathlib import Path

from outside import BUILD, TOP, InEmptyFolder, run

CONSUMER = TOP / "tests/install/consumer"


def needed_by(binary):
    return set(re.findall(r"NEEDED\s+(\S+?)\.so", run("objdump", "-p", binary)))


def symbols(library, *options):
    lines = run("nm", "--portability", *options, library).splitlines()
    return {line.split()[0].split("@")[0] for line in lines if not line.endswith(":")}


class Installed(InEmptyFolder):
    work: Path
    prefix: Path
    lib: Path

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.work = Path.cwd()
        run("cmake", "--install", BUILD, "--prefix", cls.work / "first")
        cls.prefix = (cls.work / "first").rename(cls.work / "moved")
        cls.lib = next(cls.prefix.rglob("libfarfell.a")).parent

    def check_programs(self, core, text, io, shared, **environment):
        self.assertIn("seed: 7 ", run(text, **environment))
        self.assertEqual("libfarfell_text" in needed_by(text), shared)
        self.assertLessEqual(needed_by(text), {"libfarfell_text", "libfarfell", "libyaml-0", "libc", "libm", "libpthread"})
        self.assertIn("128 m wide", run(core, **environment))
        run(io, f"{io}.png", **environment)
        self.assertEqual(Path(f"{io}.png").read_bytes()[:4], b"\x89PNG")
        self.assertEqual("libfarfell" in needed_by(core), shared)
        self.assertEqual("libfarfell_io" in needed_by(io), shared)

    def test_cmake_package(self):
        build = self.work / "cmake"
        run("cmake", "-GNinja", "-S", CONSUMER, "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        run("cmake", "--build", build)
        self.check_programs(build / "core", build / "text", build / "io", shared=False)
        self.check_programs(build / "core_shared", build / "text_shared", build / "io_shared", shared=True)

    def test_pkg_config(self):
        for shared in (True, False):
            programs = []
            for name, source in [("farfell", TOP / "examples/chunk.c"), ("farfell_text", CONSUMER / "preset.c"),
                                 ("farfell_io", CONSUMER / "picture.c")]:
                flags = run("pkg-config", "--cflags", "--libs", *([] if shared else ["--static"]), name,
                            PKG_CONFIG_PATH=str(self.lib / "pkgconfig"))
                if not shared:
                    flags = re.sub(r"-l(farfell\w*)", r"-l:lib\1.a", flags)
                programs.append(self.work / f"{name}_{shared}")
                run("cc", source, "-o", programs[-1], *shlex.split(flags))
            self.check_programs(programs[0], programs[1], programs[2], shared, LD_LIBRARY_PATH=str(self.lib))

    def test_package_files_hold_no_absolute_path(self):
        paths = [*self.lib.glob("pkgconfig/*"), *self.lib.glob("cmake/farfell/*")]
        self.assertLessEqual({"farfell_io.pc", "farfell-targets.cmake"}, {path.name for path in paths})
        for path in paths:
            self.assertNotRegex(path.read_text(), f"/usr/lib|{re.escape(str(TOP))}|/first")

    def test_the_program_runs(self):
        run(self.prefix / "bin/farfell", "mesh", "hills", "--size", "9", "-o", self.work / "a.glb")
        self.assertEqual((self.work / "a.glb").read_bytes()[:4], b"glTF")

    def test_each_header_stands_alone_in_c_and_cpp(self):
        names = sorted(path.name for path in (TOP / "include/farfell").iterdir())
        for language in (["cc", "-xc", "-std=c99"], ["c++", "-xc++", "-std=c++11"]):
            run(*language, "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                f"-I{self.prefix}/include", *(self.prefix / "include/farfell" / name for name in names))

    def test_no_struct_has_hidden_padding(self):
        """So that each can grow at its end, and other languages can declare it."""
        text = "".join(header.read_text() for header in (self.prefix / "include/farfell").iterdir())
        structs = re.findall(r"^typedef struct (\w+) \{(.*?)^\}", text, re.M | re.S)
        self.assertGreater(len(structs), 30)
        sizes_vary = "|".join(["bool", "long", *re.findall(r"^typedef enum (\w+)", text, re.M)])
        for name, body in structs:
            self.assertNotRegex(body, rf"(?m)^ +({sizes_vary}) +\w", name)
        source = self.work / "structs.c"
        source.write_text("#include <farfell/export.h>\n" + "".join(f"{name} a_{name};\n" for name, _ in structs))
        for target in ("x86_64-linux", "i386-linux", "wasm32"):
            run("clang", f"--target={target}", "-ffreestanding", "-fsyntax-only", "-Wpadded", "-Werror",
                f"-I{self.prefix}/include", source)

    def declared(self, *libraries):
        """A header's first line names its library, unless that is the core."""
        headers = [h for h in (self.prefix / "include/farfell").iterdir()
                   if (re.findall(r"\A/\* libfarfell_(\w+)", h.read_text()) or ["core"])[0] in libraries]
        text = "".join(header.read_text() for header in headers)
        return set(re.findall(r"^FFL_API[^(;]*?(\w+)\(", text, re.MULTILINE))

    def test_cpp_links_to_every_function(self):
        source = self.work / "all.cpp"
        source.write_text(
            "#include <farfell/farfell.h>\n#include <farfell/export.h>\n"
            + "".join(f"auto *use_{name} = {name};\n" for name in self.declared("core", "text", "io"))
            + "int main() {}\n")
        run("c++", source, f"-I{self.prefix}/include", f"-L{self.lib}", "-lfarfell_io", "-lfarfell",
            "-o", self.work / "all")

    def test_shared_libraries_export_just_the_public_functions(self):
        self.assertEqual(symbols(self.lib / "libfarfell.so", "-D", "--defined-only"), self.declared("core"))
        self.assertEqual(symbols(self.lib / "libfarfell_io.so", "-D", "--defined-only"), self.declared("text", "io"))
        self.assertEqual(symbols(self.lib / "libfarfell_text.so", "-D", "--defined-only"), self.declared("text"))

    def test_static_libraries_keep_to_their_prefix(self):
        for name in ("libfarfell.a", "libfarfell_text.a", "libfarfell_io.a"):
            names = symbols(self.lib / name, "--extern-only", "--defined-only")
            self.assertEqual({n for n in names if not n.startswith(("ffl", "FFL_"))}, set())

    def test_the_core_needs_little(self):
        """No other library, no printing or exit, and none of libm's inexact functions."""
        self.assertLessEqual(needed_by(self.lib / "libfarfell.so"), {"libc", "libm", "libpthread"})
        allowed = re.compile(r"_.*|pthread_.*|sched_getaffinity|sysconf|clock_gettime|getenv|malloc|free"
                             r"|mem.*|str.*|bcmp|v?snprintf|(sqrt|floor|ceil|nextafter)f?")
        used = symbols(self.lib / "libfarfell.so", "-D", "--undefined-only")
        self.assertEqual({name for name in used if not allowed.fullmatch(name)}, set())

    def test_the_text_library_needs_only_libyaml_and_iso_c_without_files(self):
        allowed = re.compile(r"_.*|ffl_.*|yaml_.*|(m|c|re)alloc|free|qsort|floor|v?snprintf|bcmp|mem(chr|cmp|cpy|move|set)"
                             r"|str(r?chr|n?cmp|cpy|c?spn|len|pbrk|str|tod|toull)")
        used = symbols(self.lib / "libfarfell_text.so", "-D", "--undefined-only")
        self.assertIn("yaml_parser_parse", used)
        self.assertEqual({name for name in used if not allowed.fullmatch(name)}, set())

    def test_the_core_has_no_mutable_globals(self):
        table = run("objdump", "-t", self.lib / "libfarfell.a")
        self.assertEqual(re.findall(r" O \.t?(?:bss|data)(?!\.rel\.ro).*", table), [])


unittest.main()
