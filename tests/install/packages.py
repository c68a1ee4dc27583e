"""CPack's tarball and .deb, unpacked and used away from the checkout."""
import json
import re
import shlex
import shutil
import unittest
from pathlib import Path

from outside import BUILD, InEmptyFolder, run


class Packages(InEmptyFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", Path("made").resolve())
        cls.deb, = Path("made").glob("farfell_*.deb")
        run("dpkg-deb", "--extract", cls.deb, "deb")
        shutil.unpack_archive(next(Path("made").glob("farfell-*.tar.gz")), "tar")
        cls.usr = Path("deb/usr").resolve()
        cls.prefixes = [cls.usr, next(Path("tar").iterdir()).resolve()]

    def binaries(self, prefix):
        return [path for path in prefix.rglob("*") if path.is_file() and path.read_bytes()[:4] == b"\x7fELF"]

    def test_the_main_job_runs_from_each(self):
        for number, prefix in enumerate(self.prefixes):
            farfell = prefix / "bin/farfell"
            run(farfell, "map", "islands", "--size", "257", "-o", f"{number}.tif")
            run(farfell, "mesh", f"{number}.tif", "--max-error", "5", "--bake", "-o", f"{number}.glb")
            self.assertGreater(json.loads(run(farfell, "info", f"{number}.tif", "--json"))["max"], 500)
            self.assertEqual(Path(f"{number}.glb").read_bytes()[:4], b"glTF")
            self.assertIn("--screenshot", run(farfell, "view", "--help"))
            for binary in self.binaries(prefix):
                self.assertNotIn(str(BUILD), run("objdump", "-p", binary), "it looks for libraries in the build")

    def test_depends_covers_every_library_that_is_linked(self):
        needed = {name for binary in self.binaries(self.usr)
                  for name in re.findall(r"NEEDED\s+(\S+)", run("objdump", "-p", binary)) if "farfell" not in name}
        depends = set(re.findall(r"(?:^|[,|] )([^ ,\n]+)", run("dpkg-deb", "--field", self.deb, "Depends")))
        owners = [line.split(": ") for line in run("dpkg-query", "-S", *(f"*/{name}" for name in needed)).splitlines()]
        met = {Path(path).name for owner, path in owners if owner.split(":")[0] in depends}
        self.assertEqual(met, needed)
        self.assertEqual([name for name in depends if name.endswith("-dev")], [])

    def options(self):
        farfell = self.usr / "bin/farfell"
        commands = re.findall(r"^  ([a-z]+) +[A-Z\[]", run(farfell, "--help"), re.M)
        self.assertLessEqual({"map", "mesh", "view"}, set(commands))
        return {command: re.findall(r"^  (?:-., )?(--[a-z-]+)", run(farfell, command, "--help"), re.M)
                for command in commands}

    def test_the_man_page_has_every_option_under_its_command(self):
        page = self.usr / "share/man/man1/farfell.1"
        page = page if page.exists() else page.with_suffix(".1.gz")
        text = run("sh", "-c", 'gzip -dcf "$0" | groff -man -Tascii -P-cbou -ww 2>&1', page)
        self.assertNotIn("warning", text)
        sections = dict(re.findall(r"^   farfell (\w+)\n(.*?)(?=^ {0,3}\S)", text, re.M | re.S))
        for command, options in self.options().items():
            self.assertLessEqual(set(options), set(re.findall("--[a-z-]+", sections[command])), command)

    def complete(self, line):
        return run("bash", "-c", f'. "$0"; COMP_WORDS=({shlex.join(line.split(" "))}); COMP_CWORD={line.count(" ")}; '
                   '_farfell; echo "${COMPREPLY[@]}"', self.usr / "share/bash-completion/completions/farfell").split()

    def test_bash_completes_commands_options_values_and_sources(self):
        Path("isle.yaml").touch()
        for command, options in self.options().items():
            self.assertEqual(self.complete(f"farfell {command} --"), options)
        for line, words in [("farfell m", "map mesh"), ("farfell map isl", "islands isle.yaml"),
                            ("farfell mesh hills --winding ", "ccw cw"), ("farfell export --for = un", "unreal unity"),
                            ("farfell map --layer str", "strata_shift"), ("farfell-view --layer rel", "relief"),
                            ("farfell map -o isl", "isle.yaml"), ("farfell map --seed ", "")]:
            self.assertEqual(self.complete(line), words.split(), line)


unittest.main()
