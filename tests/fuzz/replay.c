/* Runs a harness on the files named on the command line, with any compiler. */
#include "fuzz.h"

int main(int argc, char **argv)
{
    static uint8_t contents[1 << 20];
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        REQUIRE(file);
        const size_t size = fread(contents, 1, sizeof contents, file);
        fclose(file);
        fprintf(stderr, "%s\n", argv[i]);
        LLVMFuzzerTestOneInput(contents, size);
    }
    return 0;
}
