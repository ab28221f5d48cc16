/* routines FAMILY */
#include "routines.h"

enum { MAX_ARRAYS = 16, MAX_CASES = 4096, ALIGNMENT = 128 };

static struct {
    void *base;
    size_t size;
} arrays[MAX_ARRAYS];
static size_t array_count;

static struct {
    const char *isa;
    bool checking, is_first, case_ended;
    aclrtStream stream;
    uint64_t random;
    size_t cases;
} pass;

uint32_t pick(uint32_t limit)
{
    return random_below(&pass.random, limit);
}

int ragged(int most)
{
    const int size = pick(2) ? (int)pick((uint32_t)most) + 1
                             : (4 << pick(5)) * (1 + (int)pick(3)) + (int)pick(3) - 1;
    return size < most ? size : most;
}

/* Clears the bit of each number's top byte that would let it be large, infinite or NaN. */
static void fill(uint8_t *bytes, size_t size, aclDataType type)
{
    uint64_t state = pick(UINT32_MAX);
    for (size_t i = 0; i < size; i += 4) {
        const uint32_t word = random_below(&state, UINT32_MAX);
        memcpy(bytes + i, &word, size - i < 4 ? size - i : 4);
    }
    if (type == ACL_BOOL)
        for (size_t i = 0; i < size; i++) bytes[i] &= 1;
    const bool complex = type == ACL_COMPLEX64 || type == ACL_COMPLEX128;
    const size_t width = aclDataTypeSize(type) / (complex ? 2 : 1);
    if (type == ACL_FLOAT16 || type == ACL_FLOAT8_E4M3FN || type == ACL_FLOAT8_E5M2)
        for (size_t top = width - 1; top < size; top += width) bytes[top] &= 0xBF;
    if (complex || type == ACL_FLOAT || type == ACL_DOUBLE || type == ACL_BF16)
        for (size_t top = width - 1; top < size; top += width)
            bytes[top] = (bytes[top] & 0x80) | 0x3F;
}

static void compare_and_free_arrays(void)
{
    static uint64_t first_hashes[MAX_CASES];
    uint64_t hash = 0;
    for (; array_count; array_count--) {
        uint8_t *bytes = arrays[array_count - 1].base;
        for (size_t i = 0; i < arrays[array_count - 1].size; i++)
            hash = (hash ^ bytes[i]) * 0x100000001B3U;
        OK(pass.checking ? aclrtFree(bytes) : aclrtHostUnregister(bytes));
        if (!pass.checking) free(bytes);
    }
    CHECK(pass.cases < MAX_CASES);
    if (pass.is_first) first_hashes[pass.cases] = hash;
    if (hash != first_hashes[pass.cases])
        fail(__FILE__, __LINE__, "case %zu differs between scalar and %s", pass.cases, pass.isa);
    pass.cases++;
    pass.case_ended = false;
}

/* The checker follows only the runtime's own memory, and the sanitizer only malloc's. */
void *array_of(aclDataType type, size_t count)
{
    if (pass.case_ended) compare_and_free_arrays();
    const size_t size = count * aclDataTypeSize(type);
    void *base;
    if (pass.checking) {
        OK(aclrtMemAllocManaged(&base, size, ACL_RT_MEM_ATTACH_GLOBAL));
    } else {
        OK(posix_memalign(&base, ALIGNMENT, size));
        OK(aclrtHostRegisterV2(base, size, ACL_HOST_REG_MAPPED));
    }
    fill(base, size, type);
    CHECK(array_count < MAX_ARRAYS);
    arrays[array_count].base = base;
    arrays[array_count++].size = size;
    return base;
}

void end_case(void)
{
    OK(aclrtSynchronizeStream(pass.stream));
    pass.case_ended = true;
}

static void run_pass(void (*cases)(aclrtStream), const char *isa, bool checking)
{
    const bool is_first = !pass.isa;
    setenv("ASCENDRT_ISA", isa, 1);
    setenv("ASCENDRT_THREADS", is_first ? "1" : "3", 1);
    if (!is_first && ascendrtReset() != ACL_SUCCESS) return; /* this machine lacks it */
    restart(checking);
    memset(&pass, 0, sizeof pass);
    pass.isa = isa;
    pass.checking = checking;
    pass.is_first = is_first;
    OK(aclrtCreateStream(&pass.stream));
    cases(pass.stream);
    compare_and_free_arrays();
    OK(aclrtDestroyStream(pass.stream));
    CHECK(findings(NULL) == 0);
    printf("%s%s: %zu cases\n", isa, checking ? " under the checker" : "", pass.cases);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*cases)(aclrtStream);
    } families[] = {{"blas", blas_cases},
                    {"transform", transform_cases},
                    {"sparse", sparse_cases},
                    {"nn", nn_cases}};
    static const char *const isas[] = {"scalar", "baseline", "avx2", "avx512"};
    size_t family = 0;
    CHECK(argc == 2);
    while (strcmp(families[family].name, argv[1]) != 0) CHECK(++family < COUNT(families));
    for (size_t i = 0; i < COUNT(isas); i++) run_pass(families[family].cases, isas[i], false);
    run_pass(families[family].cases, "scalar", true);
    return 0;
}
