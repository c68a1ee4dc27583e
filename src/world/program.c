#include "world/program.h"

#include "base/memory.h"
#include "base/simd.h"

#include <string.h>

/* Node evaluations for one sample. Reuse is free within a program, but a node such as warp runs its
 * source's program afresh, and nesting those can multiply the work without bound. */
static const double MOST_COST = 20000;

typedef struct step {
    const ffl_op *op;
    int buffer;
    int16_t inputs[FFL_MAX_PARAMS]; /* buffers; -1 for a parameter that is not a ready input */
} step;

typedef struct ffl_program {
    double cost;
    int step_count, buffer_count;
    step steps[];
} ffl_program;

typedef struct plan {
    const ffl_op **order;
    int count;
    int *readers; /* by op index: how many inputs still have to read it */
    int *buffer;  /* by op index */
    int *idle;    /* buffers that are free again */
} plan;

static void list_after_inputs(plan *p, const ffl_op *op)
{
    for (int i = 0; i < op->type->param_count; i++)
        if (ffl_is_ready_input(op->type, i) && p->readers[op->args[i].op->index]++ == 0)
            list_after_inputs(p, op->args[i].op);
    p->order[p->count++] = op;
}

static double own_cost(const ffl_op *op)
{
    double cost = 0;
    for (int i = 0; i < op->type->param_count; i++)
        if (op->type->own_inputs >> i & 1)
            cost += op->args[i].op->program->cost;
    return cost * (op->type->own_input_cost ? op->type->own_input_cost : 1);
}

static void assign_buffers(plan *p, ffl_program *program)
{
    int idle_count = 0;
    for (int s = 0; s < p->count; s++) {
        const ffl_op *op = p->order[s];
        step *next = &program->steps[program->step_count++];
        next->op = op;
        if (s + 1 < p->count) /* the last step writes to the caller's memory */
            next->buffer = p->buffer[op->index] =
                idle_count ? p->idle[--idle_count] : program->buffer_count++;
        for (int i = 0; i < op->type->param_count; i++) {
            next->inputs[i] = -1;
            if (!ffl_is_ready_input(op->type, i))
                continue;
            size_t input = op->args[i].op->index;
            next->inputs[i] = (int16_t)p->buffer[input];
            if (--p->readers[input] == 0)
                p->idle[idle_count++] = p->buffer[input];
        }
        program->cost += 1 + own_cost(op);
    }
}

ffl_status ffl_program_build(ffl_op *op, size_t op_count, ffl_error *error)
{
    if (op->program)
        return FFL_OK;
    ffl_context *context = op->context;
    const ffl_op **order = ffl_alloc(context, op_count, sizeof(void *));
    int *numbers = FFL_ALLOC_ZEROED(context, int, 3 * op_count);
    if (order && numbers) {
        plan p = {order, 0, numbers, numbers + op_count, numbers + 2 * op_count};
        list_after_inputs(&p, op);
        op->program =
            ffl_alloc_zeroed(context, 1, sizeof(ffl_program) + (size_t)p.count * sizeof(step));
        if (op->program)
            assign_buffers(&p, op->program);
    }
    ffl_free(context, order);
    ffl_free(context, numbers);
    if (!op->program)
        return FFL_FAIL_MEMORY(error);
    if (op->program->cost > MOST_COST)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "",
                        "the recipe needs over %.0f node evaluations for each sample; nest fewer nodes "
                        "that resample their source, such as warp",
                        MOST_COST);
    return FFL_OK;
}

const ffl_op *ffl_program_step(const ffl_op *op, int index)
{
    return index < op->program->step_count ? op->program->steps[index].op : NULL;
}

static ffl_status run(ffl_job *job, const ffl_op *op, const ffl_domain *domain, const ffl_op *given,
                      const ffl_node_type *left_out, float *out)
{
    const ffl_program *program = op->program;
    size_t size = ffl_pad_lanes(ffl_domain_count(domain)) + FFL_MAX_LANES;
    ffl_mark start = ffl_scratch_mark(job);
    float *buffers = FFL_SCRATCH(job, float, size *(size_t)program->buffer_count);
    if (!buffers)
        return FFL_FAIL_MEMORY(job->error);
    ffl_mark mark = ffl_scratch_mark(job);
    for (int s = 0; s < program->step_count; s++) {
        const step *next = &program->steps[s];
        const float *inputs[FFL_MAX_PARAMS];
        for (int i = 0; i < next->op->type->param_count; i++)
            inputs[i] = next->inputs[i] < 0 ? NULL : buffers + size * (size_t)next->inputs[i];
        float *to = s + 1 < program->step_count ? buffers + size * (size_t)next->buffer : out;
        if (next->op == given)
            memmove(to, out, ffl_domain_count(domain) * sizeof *to);
        else if (next->op->type == left_out)
            memcpy(to, buffers + size * (size_t)next->inputs[0], ffl_domain_count(domain) * sizeof *to);
        else
            FFL_TRY(next->op->type->evaluate(job, next->op, domain, inputs, to));
        ffl_scratch_rewind(job, mark);
    }
    ffl_scratch_rewind(job, start);
    return FFL_OK;
}

ffl_status ffl_evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain, float *out)
{
    return run(job, op, domain, NULL, NULL, out);
}

ffl_status ffl_evaluate_given(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                              const ffl_op *given, float *out)
{
    return run(job, op, domain, given, NULL, out);
}

ffl_status ffl_evaluate_without(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                                const ffl_node_type *type, float *out)
{
    return run(job, op, domain, NULL, type, out);
}

ffl_status ffl_domain_points(ffl_job *job, const ffl_domain *domain, ffl_domain *points)
{
    if (domain->x) {
        *points = *domain;
        return FFL_OK;
    }
    const ffl_window *w = &domain->window;
    size_t count = ffl_domain_count(domain), padded = ffl_pad_lanes(count), width = (size_t)w->width;
    double *x = FFL_SCRATCH(job, double, padded), *z = FFL_SCRATCH(job, double, padded);
    if (!x || !z)
        return FFL_FAIL_MEMORY(job->error);
    for (int j = 0; j < w->height; j++)
        for (int i = 0; i < w->width; i++) {
            x[j * width + i] = ((double)w->column + i) * w->spacing_x;
            z[j * width + i] = (double)(w->row + j) * w->spacing_z;
        }
    for (size_t i = count; i < padded; i++)
        x[i] = z[i] = 0;
    *points = (ffl_domain){{0, 0, (int32_t)count, 1, w->spacing_x, w->spacing_z}, x, NULL, z};
    return FFL_OK;
}
