#include "io/write/aux_xml.h"

#include "io/number.h"
#include "io/path.h"
#include "shared/text_out.h"

static void add_escaped(ffl_text_out *out, const char *text)
{
    for (size_t plain; *text; text += plain + (text[plain] != '\0')) {
        plain = strcspn(text, "<>&");
        ffl_text_add(out, text[plain] ? "%.*s&#%d;" : "%.*s", (int)plain, text, text[plain]);
    }
}

ffl_status ffl_io_write_aux_xml(const char *path, const io_sidecar *facts, ffl_error *error)
{
    ffl_text_out out = {0};
    ffl_text_add(&out, "<PAMDataset>\n");
    if (facts->crs) {
        ffl_text_add(&out, "  <SRS>");
        add_escaped(&out, facts->crs);
        ffl_text_add(&out, "</SRS>\n");
    }
    for (size_t k = 0; k < IO_COUNT(facts->transform); k++)
        ffl_text_add(&out, "%s%s", k ? ", " : "  <GeoTransform>",
                     ffl_number_exact(facts->transform[k]).text);
    ffl_text_add(&out, "</GeoTransform>\n");
    bool is_float = facts->sample == IO_F32;
    if (strcmp(facts->layer, "height") == 0 && ffl_io_sample_step(facts->sample) == 0)
        ffl_text_add(
            &out,
            "  <PAMRasterBand band=\"1\">\n    <UnitType>m</UnitType>\n    <Offset>%s</Offset>\n"
            "    <Scale>%s</Scale>\n  </PAMRasterBand>\n",
            ffl_number_exact(is_float ? 0 : facts->low).text,
            ffl_number_exact(is_float ? 1
                                      : (facts->high - facts->low) / ffl_io_sample_white(facts->sample))
                .text);
    ffl_text_add(&out, "</PAMDataset>\n");
    char *own = ffl_io_print("%s.aux.xml", path);
    ffl_status status = own && !out.lacked_memory ? ffl_io_write_file(own, out.text, out.bytes, error)
                                                  : IO_FAIL_MEMORY(error);
    free(own);
    free(out.text);
    return status;
}
