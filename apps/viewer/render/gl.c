#include "render/gl.h"

#include "failure.h"

#include <string.h>

enum { MAX_PIECES = 64, MAX_ANISOTROPY = 8, TEXTURE_MAX_ANISOTROPY = 0x84FE };

#ifdef __wasm__
static const char DIALECT[] = "#version 300 es\nprecision highp float;\nprecision highp int;\n"
                              "precision highp sampler2D;\nprecision highp sampler2DArray;\nprecision "
                              "highp sampler2DArrayShadow;\n";
#else
static const char DIALECT[] = "#version 330 core\n";
#endif

static const struct {
    const char *name, *text;
} sources[] = {
#define FFL_EMBEDDED(name, summary, ...) {name, (const char[]){__VA_ARGS__}},
#include "shaders.inc"
};

static const char *const sampler_names[UNIT_COUNT] = {
    "patterns",         "sky_table",      "surface_colour",
    "surface_normal",   "surface_depths", "shadow_maps",
    "lit_scene",        "picture",        "history",
    "shape_map",        "cover_map",      "parent_shape_map",
    "parent_cover_map", "strata",         "user_texture",
    "impostors",        "drape"};
static const char *const block_names[BLOCK_COUNT] = {"Frame", "Pass", "Palette"};

typedef struct pieces {
    const char *text[MAX_PIECES];
    GLint length[MAX_PIECES];
    int count;
} pieces;

static void add_piece(pieces *p, const char *text, size_t length)
{
    if (p->count == MAX_PIECES)
        return; /* the compiler will then say what is missing */
    p->text[p->count] = text;
    p->length[p->count++] = (GLint)length;
}

static void add_file(pieces *p, const char *name, size_t name_length)
{
    static const char directive[] = "#include \"";
    const char *text = "#error no such shader\n";
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++)
        if (strlen(sources[i].name) == name_length && memcmp(sources[i].name, name, name_length) == 0)
            text = sources[i].text;
    for (const char *found; (found = strstr(text, directive));) {
        const char *included = found + strlen(directive);
        size_t length = strcspn(included, "\"");
        add_piece(p, text, (size_t)(found - text));
        add_file(p, included, length);
        text = included + length + 1;
    }
    add_piece(p, text, strlen(text));
}

static void attach(GLuint program, GLenum stage, const shader_kit *kit, const char *name,
                   const char *defines)
{
    const char *heads[] = {DIALECT,
                           stage == GL_VERTEX_SHADER ? "#define VERTEX\n" : "#define FRAGMENT\n",
                           kit->defines, defines};
    pieces p = {0};
    for (size_t i = 0; i < sizeof heads / sizeof *heads; i++)
        add_piece(&p, heads[i], strlen(heads[i]));
    add_file(&p, name, strlen(name));
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, p.count, p.text, p.length);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void report(shader_kit *kit, GLuint program, const char *name)
{
    char log[700] = "";
    GLuint shaders[2];
    glGetAttachedShaders(program, 2, NULL, shaders);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    for (int i = 0; i < 2; i++) {
        GLint compiled;
        glGetShaderiv(shaders[i], GL_COMPILE_STATUS, &compiled);
        if (!compiled)
            glGetShaderInfoLog(shaders[i], sizeof log, NULL, log);
    }
    describe_failure(kit->error, "the graphics driver refused the shader '%s': %s", name, log);
    kit->failed = true;
}

GLuint gl_program(shader_kit *kit, const char *name, const char *defines)
{
    if (kit->failed)
        return 0;
    GLuint program = glCreateProgram();
    GLint linked;
    attach(program, GL_VERTEX_SHADER, kit, name, defines);
    attach(program, GL_FRAGMENT_SHADER, kit, name, defines);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        report(kit, program, name);
        glDeleteProgram(program);
        return 0;
    }
    glUseProgram(program);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(program, sampler_names[unit]), unit);
    for (GLuint block = 0; block < BLOCK_COUNT; block++) {
        GLuint index = glGetUniformBlockIndex(program, block_names[block]);
        if (index != GL_INVALID_INDEX)
            glUniformBlockBinding(program, index, block);
    }
    return program;
}

void gl_bind(texture_unit unit, GLenum kind, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, texture);
}

typedef struct transfer {
    GLenum channels, type;
} transfer;

/* WebGL wants these to suit the format, even with no pixels to send. */
static transfer transfer_for(GLenum format)
{
    switch (format) {
    case GL_DEPTH_COMPONENT24:
        return (transfer){GL_DEPTH_COMPONENT, GL_UNSIGNED_INT};
    case GL_DEPTH_COMPONENT32F:
        return (transfer){GL_DEPTH_COMPONENT, GL_FLOAT};
    case GL_RG32F:
        return (transfer){GL_RG, GL_FLOAT};
    case GL_RGBA16F:
    case GL_RGBA32F:
        return (transfer){GL_RGBA, GL_FLOAT};
    case GL_RGB10_A2:
        return (transfer){GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV};
    default:
        return (transfer){GL_RGBA, GL_UNSIGNED_BYTE};
    }
}

static bool has_anisotropy(void)
{
    GLint count;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (strstr((const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i),
                   "EXT_texture_filter_anisotropic"))
            return true;
    return false;
}

GLuint gl_texture(texture_unit unit, GLenum format, int width, int height, int layers, GLenum filter)
{
    GLenum kind = layers ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
    const transfer as = transfer_for(format);
    GLuint texture;
    glGenTextures(1, &texture);
    gl_bind(unit, kind, texture);
    if (layers)
        glTexImage3D(kind, 0, (GLint)format, width, height, layers, 0, as.channels, as.type, NULL);
    else
        glTexImage2D(kind, 0, (GLint)format, width, height, 0, as.channels, as.type, NULL);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, (GLint)filter);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, (GLint)filter);
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

void gl_finish_tiling(GLenum kind, bool anisotropic)
{
    glGenerateMipmap(kind);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, GL_REPEAT);
    if (anisotropic && has_anisotropy())
        glTexParameterf(kind, TEXTURE_MAX_ANISOTROPY, MAX_ANISOTROPY);
}

target gl_target(texture_unit unit, GLenum format, int width, int height, GLenum filter)
{
    target t = {0, gl_texture(unit, format, width, height, 0, filter), width, height};
    glGenFramebuffers(1, &t.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, t.framebuffer);
    gl_attach(GL_COLOR_ATTACHMENT0, t.texture);
    return t;
}

void gl_attach(GLenum attachment, GLuint texture)
{
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
}

void gl_target_destroy(target *t)
{
    glDeleteFramebuffers(1, &t->framebuffer);
    glDeleteTextures(1, &t->texture);
    *t = (target){0};
}

void gl_fill(const target *t, GLuint program)
{
    GLuint no_attributes;
    glGenVertexArrays(1, &no_attributes);
    glBindVertexArray(no_attributes);
    glBindFramebuffer(GL_FRAMEBUFFER, t->framebuffer);
    glViewport(0, 0, t->width, t->height);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glUseProgram(program);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDeleteVertexArrays(1, &no_attributes);
}

GLuint gl_uniform_buffer(uniform_block block)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, block, buffer);
    return buffer;
}

void gl_set_uniforms(GLuint buffer, const void *data, size_t bytes)
{
    glBindBuffer(GL_UNIFORM_BUFFER, buffer);
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)bytes, data, GL_STREAM_DRAW);
}

void gl_float_attribute(GLuint location, int count, size_t stride, size_t offset, bool per_instance)
{
    glEnableVertexAttribArray(location);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes its offsets as pointers. */
    glVertexAttribPointer(location, count, GL_FLOAT, GL_FALSE, (GLsizei)stride, (const void *)offset);
    glVertexAttribDivisor(location, per_instance);
}

void gl_whole_attribute(GLuint location, int count, GLenum type, size_t stride, size_t offset)
{
    glEnableVertexAttribArray(location);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes its offsets as pointers. */
    glVertexAttribIPointer(location, count, type, (GLsizei)stride, (const void *)offset);
}
