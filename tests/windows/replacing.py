"""A file is replaced whole or not at all: after Ctrl-C, a kill, or when another program has it."""
import os
import signal
import subprocess
import time
from pathlib import Path

from harness import PROGRAM, Case

WINDOW = "hills --origin 0,0 --spacing 8 --size 17"
BIN = Path(os.environ["FARFELL_WINDOWS_BUILD"], "bin")
CONTROL_C_EXIT = 0xC000013A & 0xFF  # as much of it as Wine can pass on


class Replacing(Case):
    def setUp(self):
        super().setUp()
        self.farfell(f"map {WINDOW} -o a.png")
        self.before = self.files()

    def start_long_write(self):
        command = "map hills --origin 0,0 --size 2000x60000 --out-range=-300,300 --threads 1 -o a.png"
        process = subprocess.Popen([PROGRAM, *command.split()], stderr=subprocess.PIPE,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.enterContext(process)
        self.addCleanup(process.kill)
        while process.poll() is None and not any(draft.stat().st_size for draft in Path().glob(".farfell-*")):
            time.sleep(0.01)
        return process

    def test_a_file_and_its_sidecar_are_replaced(self):
        self.farfell(f"map {WINDOW} --seed 5 --out-range=-150,150 -o a.png")
        self.assertEqual(set(self.files()), set(self.before))
        self.assert_close(self.heights("a.png"), self.heights(f"{WINDOW} --seed 5"), 0.01)
        self.farfell(f"map {WINDOW} --layer relief -o a.png")
        self.assertEqual(set(self.files()), {Path("a.png")})

    def test_ctrl_c_changes_nothing(self):
        process = self.start_long_write()
        process.send_signal(signal.SIGINT)  # which Wine passes on as Ctrl-C
        self.assertIn(b"interrupted; no file was changed", process.communicate()[1])
        self.assertEqual((process.returncode, self.files()), (CONTROL_C_EXIT, self.before))

    def test_a_draft_is_spared_while_it_is_written_and_tidied_after_a_kill(self):
        process = self.start_long_write()
        drafts = set(Path().glob(".farfell-*"))
        self.farfell(f"map {WINDOW} -o a.png")
        self.assertEqual(set(Path().glob(".farfell-*")), drafts)
        process.kill()
        process.communicate()
        self.assertLessEqual(self.before.items(), self.files().items())
        self.farfell(f"map {WINDOW} -o a.png")
        self.assertEqual(self.files(), self.before)

    def test_a_file_that_another_program_has_open(self):
        for name in ["a.png", "a.png.json"]:
            with subprocess.Popen(["wine", BIN / "hold_file.exe", name], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
                self.assertEqual(holder.stdout and holder.stdout.readline().strip(), b"held")
                self.refused(f"map {WINDOW} --seed 5 -o a.png", 1, name, "Another program has it open")
                self.assertEqual(self.info("a.png")["width"], 17)

    def test_a_folder_is_not_replaced(self):
        Path("b.png").mkdir()
        self.refused(f"map {WINDOW} -o b.png", 1, "b.png", "directory")

    def test_the_source_is_spared_by_any_spelling(self):
        os.link("a.png", "hard.png")
        for output in ["A.PNG", r".\a.png", "hard.png", "Z:" + str(Path("a.png").resolve()).replace("/", "\\")]:
            self.refused(f"map a.png --layer relief -o '{output}'", 2, "input")

    def test_the_source_is_spared_in_a_redirection(self):
        Path("r.yaml").write_text("# mine\nfarfell: 1\nheight: {type: heightmap, file: a.png}\n")
        before = self.files()
        for words in ["recipe - -o r.yaml < r.yaml", "map a.png --format r32 -o - >> a.png"]:
            done = subprocess.run(["wine", "cmd", "/c", "farfell", *words.split()], capture_output=True, text=True,
                                  env={**os.environ, "WINEPATH": f"Z:{BIN}"})
            self.assertRegex(done.stderr, "farfell: .*standard (in|out)put")
            self.assertEqual(self.files(), before)
