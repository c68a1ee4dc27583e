# What the viewer needs.

find_source(libsdl2)
if(NOT from)
  return()
endif()
set(sdl ${from})
# SDL's own settings for Windows, less all but the window, its input and threads.
file(READ ${sdl}/include/SDL_config_windows.h settings)
string(REGEX REPLACE
  "#define (SDL_(AUDIO_DRIVER|JOYSTICK|HAPTIC|SENSOR|POWER|VIDEO_(RENDER|VULKAN|OPENGL_E))|HAVE_(D3D|DDRAW|DINPUT|DSOUND|XINPUT))[^\n]*"
  "" settings "${settings}")
foreach(part IN ITEMS AUDIO HAPTIC HIDAPI POWER SENSOR)
  string(APPEND settings "#define SDL_${part}_DISABLED 1\n")
endforeach()
string(APPEND settings "#define SDL_JOYSTICK_DUMMY 1\n#define HAVE_LIBC 1\n")
file(COPY ${sdl}/include/ DESTINATION ${made}/SDL2 PATTERN SDL_config.h EXCLUDE)
file(CONFIGURE OUTPUT ${made}/SDL2/SDL_config.h @ONLY CONTENT "#define HAVE_LIBC 1\n${settings}")
set(folders . atomic audio core/windows cpuinfo dynapi events file filesystem/windows haptic haptic/dummy hidapi joystick
  joystick/dummy loadso/windows locale locale/windows misc misc/windows power render render/direct3d* render/software
  sensor sensor/dummy stdlib thread thread/windows timer timer/windows
  video video/dummy video/windows video/yuv2rgb)
list(TRANSFORM folders REPLACE ".+" "${sdl}/src/\\0/*.c")
build(SDL2 SOURCES ${folders} ${sdl}/src/thread/generic/SDL_syscond.c HEADERS ${made}/SDL2/*.h IN SDL2
  FLAGS -O1 -I${made}/SDL2)
set(sdl_libs "-lSDL2 -lgdi32 -limm32 -lole32 -loleaut32 -lsetupapi -luuid -lversion -lwinmm")
describe(sdl2 2 "-I\${includedir}/SDL2 -DSDL_MAIN_HANDLED" "${sdl_libs}")

find_source(libepoxy)
add_licence(libepoxy ${from}/COPYING)
if(NOT EXISTS ${made}/epoxy/wgl_generated_dispatch.c)
  file(MAKE_DIRECTORY ${made}/epoxy)
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND python3 -B ${from}/src/gen_dispatch.py --header --source
    --outputdir=${made}/epoxy ${from}/registry/gl.xml ${from}/registry/wgl.xml)
endif()
file(CONFIGURE OUTPUT ${made}/for_epoxy/config.h CONTENT "#define ENABLE_EGL 0\n#define ENABLE_GLX 0\n")
# Its megabytes of code only look up addresses.
build(epoxy SOURCES ${made}/epoxy/*.c ${from}/src/dispatch_common.c ${from}/src/dispatch_wgl.c
  HEADERS ${from}/include/epoxy/*.h ${made}/epoxy/*.h IN epoxy
  FLAGS -O0 -I${made}/for_epoxy -I${from}/include -I${from}/src)
describe(epoxy 1 "" "-lepoxy -lopengl32")

find_source(imgui)
build(imgui SOURCES ${from}/imgui*.cpp ${from}/backends/imgui_impl_opengl3.cpp ${from}/backends/imgui_impl_sdl*.cpp
  EXCEPT "demo|sdl3|sdlgpu|sdlrenderer" HEADERS ${from}/im*.h IN imgui FLAGS -O1 -I${from} -I${made}/SDL2 -I${made}/stb)
file(GLOB backends ${from}/backends/*.h)
install(FILES ${backends} DESTINATION include/imgui/backends)
describe(imgui 1 "-I\${includedir}/imgui" "-limgui ${sdl_libs}")

# These two are whole in their headers.
file(COPY /usr/include/stb DESTINATION ${made})
file(CONFIGURE OUTPUT ${made}/stb.c CONTENT "#define STB_IMAGE_IMPLEMENTATION\n#include <stb/stb_image.h>\n")
build(stb SOURCES ${made}/stb.c HEADERS ${made}/stb/*.h IN stb FLAGS -O1)
add_licence(stb /usr/share/doc/libstb-dev/copyright)
describe(stb 0 "-I\${includedir}/stb" -lstb)

install(DIRECTORY /usr/include/cglm DESTINATION include)
add_licence(cglm /usr/share/doc/libcglm-dev/copyright)
describe(cglm 0 "" "")
