#include "drape.h"

#include "failure.h"
#include "io/os/os.h"

ffl_status cli_spare_input(const char *input, const char *option, const char *output, ffl_error *error)
{
    if (ffl_os_name_same_file(input, output))
        return CLI_MISUSE(error, "cannot write %s: it is the input given as %s; write to another name",
                          output, option);
    return FFL_OK;
}

ffl_status cli_open_drape(const char *path, const ffl_place *place, const ffl_world *world,
                          const ffl_window *window, const char *output, ffl_area *area,
                          ffl_drape **drape, ffl_error *error)
{
    const ffl_window *extent = &ffl_world_get_info(world)->extent, *w = extent->width ? extent : window;
    double west = ((double)w->column - 0.5) * w->spacing_x,
           north = ((double)w->row - 0.5) * w->spacing_z;
    *area = (ffl_area){west, north, west + w->width * w->spacing_x, north + w->height * w->spacing_z};
    *drape = NULL;
    CLI_TRY(ffl_drape_open(place, path, area, drape, error));
    for (size_t i = 0; ffl_drape_input_at(*drape, i); i++)
        CLI_TRY(cli_spare_input(ffl_drape_input_at(*drape, i), "--drape", output, error));
    return FFL_OK;
}
