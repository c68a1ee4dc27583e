/* Where Godot enters the library, and the one context that all its worlds share. */
#include "world.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

extern const class_table edits_class, stream_class, train_class;
static const class_table *const CLASSES[] = {&world_class, &edits_class, &stream_class, &train_class};
enum { CLASS_COUNT = sizeof CLASSES / sizeof(void *) };

ffl_context *shared_context;

/* Counts the main thread, which builds nothing: so one core is left for it, and one worker at least. */
static uint32_t thread_count(void)
{
    engine_text name = name_make("OS", 2);
    GDExtensionObjectPtr object = engine.global_get_singleton(&name);
    name_free(name);
    variant os = of_type(TYPE(OBJECT), &object), cores = call(&os, "get_processor_count", 0, NULL);
    drop(os);
    return to_int(&cores) < 2 ? 2 : (uint32_t)to_int(&cores);
}

static void start(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    ffl_context_options options;
    ffl_context_options_init(&options, sizeof options);
    options.threads = thread_count();
    ffl_error error;
    if (ffl_context_create(&options, &shared_context, &error) != FFL_OK)
        report(error.message);
    for (int i = 0; i < CLASS_COUNT; i++)
        class_register(CLASSES[i]);
}

static void stop(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    for (int i = CLASS_COUNT; i-- > 0;)
        class_unregister(CLASSES[i]);
    ffl_context_destroy(shared_context);
    shared_context = NULL;
}

EXPORTED GDExtensionBool farfell_godot_init(GDExtensionInterfaceGetProcAddress find,
                                            GDExtensionClassLibraryPtr library,
                                            GDExtensionInitialization *initialization);

GDExtensionBool farfell_godot_init(GDExtensionInterfaceGetProcAddress find,
                                   GDExtensionClassLibraryPtr library,
                                   GDExtensionInitialization *initialization)
{
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, start, stop};
    return engine_connect(find, library);
}
