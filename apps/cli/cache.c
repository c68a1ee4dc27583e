/* farfell cache: shows or clears the disk cache. */
#include "scene.h"

ffl_status cli_cache(cli_scene *scene)
{
    const ffl_disk_cache_info *info;
    if (scene->request.source)
        return CLI_MISUSE(
            &scene->error,
            "cache takes no \"%s\"; FARFELL_CACHE names its folder, and --clear empties it",
            scene->request.source);
    CLI_TRY(ffl_disk_cache_open(NULL, 0, &scene->cache, &scene->error));
    if (!scene->cache) {
        puts("The cache is off. Set FARFELL_CACHE to a folder to turn it on.");
        return FFL_OK;
    }
    if (scene->request.clear)
        CLI_TRY(ffl_disk_cache_clear(scene->cache, &scene->error));
    CLI_TRY(ffl_disk_cache_measure(scene->cache, &info, &scene->error));
    printf("%s: %.0f entries, %.1f of %.6g MB\n", info->folder, (double)info->entries,
           1e-6 * (double)info->bytes, 1e-6 * (double)info->limit);
    return FFL_OK;
}
