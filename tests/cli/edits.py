"""--edits: a saved game's ground, and files that are not one."""
from pathlib import Path

from codecs_by_hand import floats
from harness import TOP, Case, main

SAVED = (TOP / "tests/edits/first.edits").read_bytes()
WINDOW = "hills --origin -256,-256 --spacing 16 --size 33"


class Edits(Case):
    def test_they_change_the_ground_within_their_brushes_and_nowhere_else(self):
        Path("game.edits").write_bytes(SAVED)
        plain, dug = (floats(self.farfell(f"map {WINDOW} {option} --format r32 -o -"))
                      for option in ("", "--edits game.edits"))
        self.assertAlmostEqual(plain[16 * 33 + 18] - dug[16 * 33 + 18], 80, delta=4)  # the floor of its pit
        self.assertEqual(list(plain[:33 * 4]), list(dug[:33 * 4]))

    def test_an_export_keeps_a_copy(self):
        Path("game.edits").write_bytes(SAVED)
        self.farfell(f"export {WINDOW} --edits game.edits --for gltf --props 0 -o out")
        self.assertEqual(Path("out/ground.edits").read_bytes(), SAVED)

    def test_a_damaged_file_is_refused_by_name(self):
        flipped = SAVED[:500] + bytes([SAVED[500] ^ 1]) + SAVED[501:]
        for content, cause in ((SAVED[:900], "cut short"), (flipped, "damaged"), (b"", "no bytes"),
                               (b"farfell: 1\n", "not Farfell's edits")):
            Path("game.edits").write_bytes(content)
            self.refused(f"map {WINDOW} --edits game.edits -o a.png", 1, "game.edits", cause)


if __name__ == "__main__":
    main()
