/* What C that is no cipher does: recursion, a switch, pointers to functions, strings, division and more. */
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

typedef int (*Order)(int32_t, int32_t);
struct Node { int16_t key; int8_t tag; struct Node *next; };

int calls;
static int16_t steps[] = {-3, 700, -32768, 12};
static const char *const NAMES[] = {"zero", "one\n", "\"two\"; # \\", "thr\351e", "/* four */"};

void *memcpy(void *restrict to, const void *restrict from, size_t n) {
    for (volatile char *p = to; n--;) p[n] = ((const char *)from)[n];
    return to;
}

static int rising(int32_t a, int32_t b) { return calls++, a < b; }
static int falling(int32_t a, int32_t b) { return (uint32_t)a > (uint32_t)b; }
Order orders[] = {rising, falling};

static void quicksort(int32_t *a, int n, Order before) {
    if (n < 2) return;
    int middle = 0;
    for (int i = 0; i < n; i++)
        if (i == n - 1 || before(a[i], a[n - 1])) {
            int32_t kept = a[i];
            a[i] = a[middle], a[middle++] = kept;
        }
    quicksort(a, middle - 1, before);
    quicksort(a + middle, n - middle, before);
}

__attribute__((noinline)) int32_t calculate(unsigned operation, int32_t a, int32_t b) {
    switch (operation) {
    case 0: return b && b != -1 ? a / b : 0;
    case 1: return b && b != -1 ? a % b : 1;
    case 2: return (uint32_t)a / ((uint32_t)b >> (a & 31) | 1);
    case 3: return (int64_t)a * b >> 32;
    case 4: return (uint64_t)(uint32_t)a * (uint32_t)b >> 40;
    case 5: return a >> (b & 31);
    case 6: return (int64_t)a * (uint32_t)b >> 33;
    case 7: return a > b ? steps[a & 3] : (int8_t)b;
    default: return (uint32_t)a % 1000003;
    }
}

__attribute__((noinline)) uint32_t sum(int n, ...) {
    va_list rest;
    uint32_t total = 0;
    va_start(rest, n);
    while (n--) total = 31 * total + va_arg(rest, uint32_t);
    va_end(rest);
    return total;
}

__attribute__((noinline)) uint32_t sieve(void) {
    volatile uint8_t composite[2500];  /* a frame past the reach of one instruction */
    uint32_t primes = 0;
    for (int n = 0; n < 2500; n += 10) composite[n] = 0;
    for (int n = 2; n < 250; n++)
        if (!composite[10 * n])
            for (int k = (primes++, n); k < 250; k += n) composite[10 * k] = 1;
    return primes;
}

uint32_t everyday(int32_t *a) {
    struct Node nodes[8], *list = NULL;
    struct Copy { int32_t words[30]; } copy = *(struct Copy *)a;
    uint32_t hash = sieve();
    for (int i = 0; i < 63; i++) hash = hash * 33 + calculate(i % 9, a[i], a[i + 1]);
    quicksort(a, 32, orders[hash & 1]);
    quicksort(copy.words, 30, orders[~hash & 1]);
    for (int i = 0; i < 8; i++) nodes[i] = (struct Node){copy.words[i], a[i], list}, list = nodes + i;
    for (; list; list = list->next) hash += list->key * list->tag;
    for (int i = 0; i < 5; i++)
        for (const char *c = NAMES[i]; *c; c++) hash = (hash ^ (signed char)*c) * 16777619;
    steps[1] = hash;
    return sum(11, hash, calls, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], steps[calls & 3]);
}
