/* An element-wise operation as a task: its plan, its spans and its threads. */
#ifndef ART_NN_JOB_H
#define ART_NN_JOB_H

#include "kernels/elementwise.h"
#include "runtime/gate.h"

/* An operand, already broadcast to the job's shape. */
typedef struct art_operand {
    const char *name;
    art_number type;
    const void *data;
    int64_t offset;                            /* in elements */
    int64_t strides[ART_ELEMENTWISE_MAX_RANK]; /* in elements */
} art_operand;

typedef struct art_job_request {
    art_operation operation;
    art_number promoted;
    size_t rank;
    size_t dims[ART_ELEMENTWISE_MAX_RANK];
    art_operand operands[ART_OPERAND_COUNT];
    bool b_is_constant;
    char constant[16], alpha[16]; /* of the working type */
} art_job_request;

typedef struct art_job_args {
    art_elementwise plan;
    size_t count;
    bool b_is_constant;
    bool staged; /* the output overlaps an input, so results wait in temporary memory */
    bool serial; /* the output may overlap itself, so the order of stores matters */
    char constant[16];
} art_job_args;

/* Self-contained, so it can be submitted any number of times. */
typedef struct art_job {
    art_job_args args;
    art_span spans[ART_OPERAND_COUNT];
} art_job;

/* False if some elements of the output are sure to share an address. */
bool art_job_plan(art_job *job, const art_job_request *request);

/* As art_submit, but a context that has stopped refuses it. An empty job is only checked. */
aclError art_job_submit(const art_job *job, aclrtStream stream);

#endif
