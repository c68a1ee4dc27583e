/* The functions that Godot hands to an extension. */
#ifndef GODOT_ENGINE_H
#define GODOT_ENGINE_H

#include <gdextension_interface.h>
#include <stdbool.h>

/* clang-format off */
#define ENGINE_FUNCTIONS(X)                                                                            \
    X(ClassdbConstructObject2, classdb_construct_object2)                                              \
    X(ClassdbRegisterExtensionClass4, classdb_register_extension_class4)                               \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)                    \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)                             \
    X(GetVariantFromTypeConstructor, get_variant_from_type_constructor)                                \
    X(GetVariantToTypeConstructor, get_variant_to_type_constructor)                                    \
    X(GlobalGetSingleton, global_get_singleton)                                                        \
    X(MemAlloc, mem_alloc)                                                                             \
    X(MemFree, mem_free)                                                                               \
    X(ObjectGetInstanceBinding, object_get_instance_binding)                                           \
    X(ObjectSetInstance, object_set_instance)                                                          \
    X(ObjectSetInstanceBinding, object_set_instance_binding)                                           \
    X(PackedByteArrayOperatorIndex, packed_byte_array_operator_index)                                  \
    X(PackedColorArrayOperatorIndex, packed_color_array_operator_index)                                \
    X(PackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index)                            \
    X(PackedInt32ArrayOperatorIndex, packed_int32_array_operator_index)                                \
    X(PackedVector3ArrayOperatorIndex, packed_vector3_array_operator_index)                            \
    X(PrintError, print_error)                                                                         \
    X(StringNameNewWithUtf8CharsAndLen, string_name_new_with_utf8_chars_and_len)                       \
    X(StringNewWithUtf8Chars, string_new_with_utf8_chars)                                              \
    X(StringToUtf8Chars, string_to_utf8_chars)                                                         \
    X(VariantCall, variant_call)                                                                       \
    X(VariantCanConvertStrict, variant_can_convert_strict)                                             \
    X(VariantConstruct, variant_construct)                                                             \
    X(VariantDestroy, variant_destroy)                                                                 \
    X(VariantGetIndexed, variant_get_indexed)                                                          \
    X(VariantGetPtrDestructor, variant_get_ptr_destructor)                                             \
    X(VariantGetType, variant_get_type)                                                                \
    X(VariantNewCopy, variant_new_copy)                                                                \
    X(VariantStringify, variant_stringify)
/* clang-format on */

#define ENGINE_FIELD(type, name) GDExtensionInterface##type name;
typedef struct engine_functions {
    ENGINE_FUNCTIONS(ENGINE_FIELD)
    GDExtensionInterfaceGetVariantGetInternalPtrFunc variant_get_ptr_internal_getter;
    GDExtensionClassLibraryPtr library;
} engine_functions;

extern engine_functions engine;

/* False if this Godot lacks one of them. */
bool engine_connect(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

#endif
