/* Test double for libnvidia-ml.so.1: two invented 24 GiB GPUs.
 * FAKE_NVML picks the scenario:
 *   ok (default) | wsl | unified | lost (GPU 1) | noperm | mismatch | nodriver | empty | foreignpid | hang
 * -DOLD_DRIVER leaves out the memory _v2 and process _v3 symbols. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
typedef unsigned long long u64;
enum { OK, UNINIT, BAD_ARG, UNSUPPORTED, NO_PERM, TOO_SMALL = 7, NO_DRIVER = 9, LOST = 15, MISMATCH = 18, BAD_VERSION = 25 };
typedef struct { u64 total, free, used; } mem1;
typedef struct { unsigned version; u64 total, reserved, free, used; } mem2;
typedef struct { unsigned pid; u64 used; unsigned gpu_instance, compute_instance; } proc;
#define MIB (1ULL << 20)
#define TOTAL (24576 * MIB)
#define RESERVED (400 * MIB)
#define INDEX(h) ((unsigned)(uintptr_t)(h) - 1)
#define USED(h) (INDEX(h) ? 0 : 20000 * MIB)
#define CHECK(h) do { if (!refs) return UNINIT; if (INDEX(h) > 1) return BAD_ARG; \
                      if (is("lost") && INDEX(h) == 1) return LOST; } while (0)
static int refs;
static int is(const char *s) { const char *v = getenv("FAKE_NVML"); return v && !strcmp(v, s); }

int nvmlInitWithFlags(unsigned f) { if (is("hang")) sleep(600); if (is("mismatch")) return MISMATCH; if (is("nodriver")) return NO_DRIVER; refs++; return OK; }
int nvmlInit_v2(void) { return nvmlInitWithFlags(0); }
int nvmlShutdown(void) { if (!refs) return UNINIT; refs--; return OK; }
const char *nvmlErrorString(int e) { return "test double error"; }
int nvmlSystemGetDriverVersion(char *s, unsigned n) { snprintf(s, n, "580.00.00"); return OK; }
int nvmlSystemGetCudaDriverVersion(int *v) { *v = 13000; return OK; }
int nvmlSystemGetCudaDriverVersion_v2(int *v) { *v = 13000; return OK; }
int nvmlDeviceGetCount_v2(unsigned *n) { if (!refs) return UNINIT; *n = is("empty") ? 0 : 2; return OK; }
int nvmlDeviceGetHandleByIndex_v2(unsigned i, void **h) { void *d = (void *)(uintptr_t)(i + 1); CHECK(d); *h = d; return OK; }
int nvmlDeviceGetIndex(void *h, unsigned *i) { CHECK(h); *i = INDEX(h); return OK; }
int nvmlDeviceGetName(void *h, char *s, unsigned n) { CHECK(h); snprintf(s, n, "Test Double 24GB"); return OK; }
int nvmlDeviceGetUUID(void *h, char *s, unsigned n) { CHECK(h); snprintf(s, n, "GPU-00000000-0000-0000-0000-%012u", INDEX(h)); return OK; }
int nvmlDeviceGetUtilizationRates(void *h, unsigned *u) { CHECK(h); u[0] = INDEX(h) ? 0 : 73; u[1] = INDEX(h) ? 0 : 41; return OK; }
int nvmlDeviceGetTemperature(void *h, int sensor, unsigned *t) { CHECK(h); *t = 55; return OK; }
int nvmlDeviceGetMigMode(void *h, unsigned *now, unsigned *next) { CHECK(h); return UNSUPPORTED; }
int nvmlDeviceGetMemoryInfo(void *h, mem1 *m) {
    CHECK(h);
    if (is("unified")) return UNSUPPORTED;
    if (is("noperm")) return NO_PERM;
    *m = (mem1){TOTAL, TOTAL - RESERVED - USED(h), RESERVED + USED(h)};
    return OK;
}
int nvmlDeviceGetComputeRunningProcesses_v2(void *h, unsigned *n, proc *p) {
    CHECK(h);
    if (is("noperm")) return NO_PERM;
    unsigned room = *n;
    *n = INDEX(h) ? 0 : 1;
    if (room < *n) return TOO_SMALL;
    if (*n) *p = (proc){is("foreignpid") ? 4194305 : getpid(), is("wsl") ? ~0ULL : 19990 * MIB, ~0U, ~0U};
    return OK;
}
int nvmlDeviceGetGraphicsRunningProcesses_v2(void *h, unsigned *n, proc *p) { CHECK(h); *n = 0; return OK; }
#ifndef OLD_DRIVER
int nvmlDeviceGetMemoryInfo_v2(void *h, mem2 *m) {
    mem1 a;
    if (m->version != (sizeof(mem2) | 2u << 24)) return BAD_VERSION;
    int e = nvmlDeviceGetMemoryInfo(h, &a);
    if (!e) *m = (mem2){m->version, a.total, RESERVED, a.free, a.used - RESERVED};
    return e;
}
int nvmlDeviceGetComputeRunningProcesses_v3(void *h, unsigned *n, proc *p) { return nvmlDeviceGetComputeRunningProcesses_v2(h, n, p); }
int nvmlDeviceGetGraphicsRunningProcesses_v3(void *h, unsigned *n, proc *p) { return nvmlDeviceGetGraphicsRunningProcesses_v2(h, n, p); }
#endif
