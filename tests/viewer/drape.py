"""--drape: a picture lies on the ground the right way round, and only where it belongs."""
import unittest

from headless import Case
from pictures import mean, write_png

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


class Drape(Case):
    def strongest(self, *arguments):
        """The leading channel in each quarter of the view from straight above, or None where none leads by far."""
        write_png(self.folder / "t.png", [[RED] * 8 + [GREEN] * 8] * 8 + [[BLUE] * 8 + [RED] * 8] * 8)
        (self.folder / "a.asc").write_text("ncols 21\nnrows 21\nxllcenter 5000\nyllcenter 7000\ncellsize 10\n" + "4000 " * 441)
        rows = self.shoot("a.asc", "--drape=t.png", "--camera=100,+150,100,0,-89", "--time=12", "--clouds=0", "--samples=1", *arguments)
        quarters = [mean([row[x:x + 10] for row in rows[y:y + 10]]) for y in (15, 65) for x in (50, 100)]
        return [colour.index(max(colour)) if max(colour) > 2 * sorted(colour)[1] else None for colour in quarters]

    def test_it_is_stretched_to_fit(self):
        self.assertEqual(self.strongest(), [0, 1, 2, 0])
        self.assertEqual(self.strongest("--quality=medium"), [0, 1, 2, 0])

    def test_a_world_file_places_it(self):
        (self.folder / "t.pgw").write_text("12.5\n0\n0\n-12.5\n5106.25\n7193.75\n")
        self.assertEqual(self.strongest(), [None, 0, None, 2])


unittest.main()
