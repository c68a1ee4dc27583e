#include "engine.h"

engine_functions engine;

bool engine_connect(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library)
{
    bool found = true;
#define FIND(type, name)                                                                               \
    found &= (engine.name = (GDExtensionInterface##type)(void (*)(void))find(#name)) != NULL;
    ENGINE_FUNCTIONS(FIND)
    FIND(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)
    engine.library = library;
    return found;
}
