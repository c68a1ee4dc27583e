"""A game gets the core from a git repository, with the lines that the manual shows, and needs no package."""
import json
import re
import shutil
import unittest
from pathlib import Path

from outside import TOP, InEmptyFolder, run


def publish():
    """A repository of the working tree, as its commits may lack the latest edits."""
    shutil.copytree(TOP, "origin", ignore=shutil.ignore_patterns(".git", "build", "out", "node_modules", "images"))
    git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@invalid", "-c", "commit.gpgsign=false"]
    for step in (["init", "--initial-branch=main"], ["add", "."], ["commit", "-m", "Farfell"]):
        run(*git, *step)
    return Path("origin").resolve().as_uri()


class FetchContent(InEmptyFolder):
    def test_the_core_builds_with_only_a_compiler(self):
        blocks = re.findall(r"```cmake\n(.*?)```", (TOP / "docs/embedding.md").read_text(), re.S)
        Path("game").mkdir()
        shutil.copy(TOP / "examples/chunk.c", "game")
        Path("game/CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.21)\nproject(game C)\nadd_executable(game chunk.c)\n"
            + next(block for block in blocks if "FetchContent" in block))
        run("cmake", "-GNinja", "-Sgame", "-Bbuild", f"-DFARFELL_URL={publish()}", "-DCMAKE_C_FLAGS=-O0",
            "-DFARFELL_HAS_AVX=OFF", "-DFARFELL_HAS_V128=OFF",  # the same kernels again, which only take time
            "--trace-expand", "--trace-format=json-v1", "--trace-redirect=trace.json")

        calls = [json.loads(line) for line in Path("trace.json").read_text().splitlines()[1:]]
        searches = {(call["cmd"], call["args"][0]) for call in calls if "farfell-src" in call["file"]
                    and re.match("find_|pkg_|check_language|enable_language|execute_process", call["cmd"].lower())}
        self.assertEqual(searches, {("find_package", "Threads")})

        run("cmake", "--build", "build")
        self.assertIn("128 m wide", run("build/game"))
        self.assertLessEqual(set(re.findall(r" -l(\S+)", run("ninja", "-Cbuild", "-t", "commands"))), {"m", "pthread"})

        # Nor does it include a header that merely happens to be on this machine.
        headers = set(re.findall(r"^ +(/usr/\S+)$", run("ninja", "-Cbuild", "-t", "deps"), re.M))
        owners = {re.split("[:,]", line)[0] for line in run("dpkg-query", "-S", *headers).splitlines()}
        self.assertIn("libc6-dev", owners)
        self.assertEqual([o for o in owners if not re.match("libc6-dev|linux-libc-dev|libgcc-|libclang-", o)], [])

        self.check_the_text_library_needs_only_libyaml()

    def check_the_text_library_needs_only_libyaml(self):
        """Goes on in the same build folder, so that the core is not built again."""
        shutil.copy(TOP / "tests/install/consumer/preset.c", "game")
        with Path("game/CMakeLists.txt").open("a") as lists:
            lists.write("add_library(own_yaml INTERFACE)\ntarget_link_libraries(own_yaml INTERFACE yaml)\n"
                        "add_executable(preset preset.c)\ntarget_link_libraries(preset PRIVATE farfell::text)\n")
        for options in (["-DFARFELL_YAML=own_yaml", "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON"],
                        ["-DFARFELL_YAML=", "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=OFF"]):
            run("cmake", "build", "-DFARFELL_TEXT=ON", *options)
            run("cmake", "--build", "build")
            self.assertIn("seed: 7 ", run("build/preset"))
            linked = re.findall(r" (?:-l|/usr/\S*/lib)(\w+)", run("ninja", "-Cbuild", "-t", "commands", "preset"))
            self.assertEqual(set(linked) - {"m", "pthread"}, {"yaml"})


unittest.main()
