"""The zip, unpacked and used away from the build."""
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import TOP, Case, tool

BUILD = Path(os.environ["FARFELL_WINDOWS_BUILD"])
PARTS_OF_WINDOWS = set("advapi32 gdi32 imm32 kernel32 msvcrt ole32 oleaut32 opengl32 setupapi shell32 user32 version winmm".split())
PROGRAM = """#include <farfell/io.h>
int main(void)
{
    ffl_context *context;
    ffl_recipe *recipe;
    return ffl_context_create(NULL, &context, NULL) || ffl_recipe_open(context, "hills", NULL, &recipe, NULL) ||
           ffl_recipe_save(recipe, "saved \\xc3\\xa9.yaml", NULL, NULL);
}
"""
PROJECT = """cmake_minimum_required(VERSION 3.21)
project(user C)
find_package(farfell REQUIRED)
foreach(library io io_shared)
  add_executable(${library} main.c)
  target_link_libraries(${library} farfell::${library})
endforeach()
"""


class Package(Case):
    def test_it_needs_nothing_but_windows(self):
        tool(f"cpack --config '{BUILD}/CPackConfig.cmake' -B '{Path('made').resolve()}'")
        shutil.unpack_archive(next(Path("made").glob("farfell-*-windows-*.zip")), "here")
        top, = Path("here").resolve().iterdir()
        binaries = {path.name for path in (top / "bin").iterdir()}
        self.assertLessEqual({"farfell.exe", "farfell-view.exe", "libfarfell_io.dll"}, binaries)
        for name in binaries:
            needed = re.findall(r"DLL Name: (\S+)", tool(f"x86_64-w64-mingw32-objdump -p '{top}/bin/{name}'"))
            self.assertLessEqual({dll[:-4].lower() for dll in needed if dll not in binaries}, PARTS_OF_WINDOWS, name)
        self.assertIn("--screenshot", tool(f"wine '{top}/bin/farfell.exe' view --help"))
        licences = {path.stem for path in top.glob("share/doc/farfell/licences/*")}
        self.assertLessEqual({path.name for path in (TOP / "build/windows-packages/sources").iterdir()}, licences)

        self.assertNotIn("windows-packages", "".join(path.read_text() for path in top.glob("lib/*/**/*.[cp][mc]*")))
        Path("main.c").write_text(PROGRAM)
        Path("CMakeLists.txt").write_text(PROJECT)
        tool(f"cmake -GNinja -S . -B user -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc "
             f"'-DCMAKE_PREFIX_PATH={top}'")
        tool("cmake --build user")
        for name in ["io", "io_shared"]:
            subprocess.run(["wine", f"user/{name}.exe"], env={**os.environ, "WINEPATH": f"Z:{top}/bin"}, check=True)
            self.assertIn("height:", Path("saved é.yaml").read_text())
            Path("saved é.yaml").unlink()
