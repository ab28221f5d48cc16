/* The floor under gpsv: its two square roots and five divisions for each row, and nothing else. */
#include <math.h>

enum { ROWS = 256 };

/* The operands stay in the first-level cache. */
void roots_and_quotients(int rows)
{
    static _Alignas(64) float in[5][ROWS], out[3][ROWS];
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < ROWS; i++) in[j][i] = 1.1F + (float)(i + j);
    for (int done = 0; done < rows; done += ROWS) {
        __asm__ volatile("" : : "r"(in), "r"(out) : "memory");
        for (int i = 0; i < ROWS; i++) {
            const float g = sqrtf(in[0][i]), h = sqrtf(in[1][i]);
            out[0][i] = in[2][i] / g + in[3][i] / g;
            out[1][i] = in[2][i] / h + in[3][i] / h;
            out[2][i] = in[4][i] / in[0][i];
        }
    }
}
