"""The pins tell an addition from a breach, on edited copies of the public headers."""
import shutil
import tempfile
import unittest
from pathlib import Path

from facts import Headers
from pins import TOP, breaches

PINNED = dict(Headers(TOP / "include").facts())


def after(*edits):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(TOP / "include/farfell", f"{folder}/farfell")
        for header, old, new in edits:
            path = Path(folder, "farfell", header)
            assert old in path.read_text(), old
            path.write_text(path.read_text().replace(old, new, 1))
        return dict(Headers(Path(folder)).facts())


class Pins(unittest.TestCase):
    def test_additions_are_new_facts_and_no_breach(self):
        now = after(("mesh.h", "} ffl_mesh;", "double more;\n} ffl_mesh;\nFFL_API void ffl_more(void);"),
                    ("mesh.h", "\n} ffl_axes;", "\n, FFL_AXES_MORE } ffl_axes;"),
                    ("world.h", "} ffl_world_info;", "double more;\n} ffl_world_info;"))
        self.assertEqual(breaches(PINNED, now), [])
        self.assertEqual(set(now) - set(PINNED), {"field ffl_mesh.more", "field ffl_world_info.more",
                                                  "function ffl_more", "enum FFL_AXES_MORE"})

    def test_each_kind_of_breach_is_named(self):
        found = "\n".join(breaches(PINNED, after(
            ("world.h", "int64_t column, row;", "int64_t row, column;"),
            ("world.h", "float width;", "int32_t width;"),
            ("world.h", "} ffl_area;", "double more;\n} ffl_area;"),
            ("world.h", "FFL_MAX_SIDE 1048576", "FFL_MAX_SIDE 1024"),
            ("mesh.h", "FFL_WINDING_CCW,", "FFL_WINDING_MORE, FFL_WINDING_CCW,"),
            ("context.h", "ffl_version(void)", "ffl_version(int)"),
            ("recipe.h", "ffl_recipe_copy(", "ffl_recipe_clone("))))
        for words in ("CHANGED field ffl_window.row: was 'int64_t at 8', is 'int64_t at 0'",
                      "CHANGED field ffl_river_point.width", "CHANGED struct ffl_area", "CHANGED macro FFL_MAX_SIDE",
                      "CHANGED enum FFL_WINDING_CW: was '2', is '3'", "CHANGED function ffl_version",
                      "REMOVED function ffl_recipe_copy"):
            self.assertIn(words, found)

    def test_a_range_may_only_widen(self):
        self.assertEqual(breaches({"range a.b": "0 to 1"}, {"range a.b": "-1 to 1"}), [])
        self.assertEqual(len(breaches({"range a.b": "0 to 1"}, {"range a.b": "-1 to 0.5"})), 1)


unittest.main()
