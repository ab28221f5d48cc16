// Scenarios that need a process of their own: `process NAME [NUMBER]`.
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <dirent.h>
#include <fstream>
#include <map>
#include <string>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

#include "aclnn/aclnn_base.h"
#include "ascendrt.h"

#define EXPECT(value, wanted) expect((value), (wanted), #value, __LINE__)
#define CHECK(call) EXPECT(call, ACL_SUCCESS)

namespace
{

long number; // the second argument

void expect(long value, long wanted, const char *text, int line)
{
    if (value == wanted) return;
    const char *message = aclGetRecentErrMsg();
    std::fprintf(stderr, "line %d: %s is %ld, not %ld\n%s\n", line, text, value, wanted,
                 message ? message : "");
    _exit(1);
}

aclrtStream new_stream()
{
    aclrtStream stream;
    CHECK(aclrtCreateStream(&stream));
    return stream;
}

void *zeroed(size_t size)
{
    void *memory;
    CHECK(aclrtMalloc(&memory, size, ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK(aclrtMemset(memory, size, 0, size));
    return memory;
}

int32_t read_word(const void *memory)
{
    int32_t word;
    CHECK(aclrtMemcpy(&word, sizeof word, memory, sizeof word, ACL_MEMCPY_DEVICE_TO_HOST));
    return word;
}

// Holds the stream until the notify is recorded.
aclrtNotify hold(aclrtStream stream)
{
    aclrtNotify notify;
    CHECK(aclrtCreateNotify(&notify, 0));
    CHECK(aclrtWaitAndResetNotify(notify, stream, 0));
    return notify;
}

void launch(ascendrtKernel kernel, aclrtStream stream = nullptr)
{
    CHECK(ascendrtLaunchKernel("kernel", kernel, 2, stream, nullptr, 0, nullptr, 0));
}

// Starts every kind of thread that the runtime has, and checks their work.
void work()
{
    const size_t size = 8 << 20;
    void *memory = zeroed(size);
    aclrtStream stream = new_stream();
    CHECK(aclrtMemsetAsync(memory, size, 1, size, stream));
    launch([](const void *, uint32_t, uint32_t) {}, stream);
    CHECK(aclrtLaunchHostFunc(stream, [](void *) {}, nullptr));
    CHECK(aclrtSynchronizeStreamWithTimeout(stream, 30000));
    EXPECT(read_word(memory), 0x01010101);
    CHECK(aclrtDestroyStream(stream));
    CHECK(aclrtFree(memory));
}

void whole_program()
{
    CHECK(aclrtSetDevice(0));
    work();
    CHECK(aclrtResetDevice(0));
}

void in_child(void (*body)())
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(30);
        body();
        std::exit(0);
    }
    int status;
    waitpid(child, &status, 0);
    EXPECT(status, 0);
}

long thread_count()
{
    long count = -2;
    DIR *tasks = opendir("/proc/self/task");
    while (readdir(tasks)) count++;
    closedir(tasks);
    return count;
}

rusage usage()
{
    rusage used;
    getrusage(RUSAGE_SELF, &used);
    return used;
}

// Not ru_maxrss, which starts at that of the parent.
void print_cost()
{
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") continue;
    long kibibytes = 0;
    status >> kibibytes;
    std::printf("%f %ld\n", double(std::clock()) / CLOCKS_PER_SEC, kibibytes * 1024);
}

void fork_after_queries()
{
    uint32_t count;
    CHECK(aclInit(nullptr));
    CHECK(aclrtGetDeviceCount(&count));
    EXPECT(aclrtGetSocName() != nullptr, true);
    EXPECT(thread_count(), 1);
    in_child(whole_program);
}

void fork_after_reset()
{
    whole_program();
    in_child(whole_program);
    whole_program();
}

aclScalar *parents_scalar;

void refused_child()
{
    void *memory;
    EXPECT(aclDestroyScalar(parents_scalar), 161002);
    EXPECT(std::string(aclGetRecentErrMsg()).find("spawn") != std::string::npos, true);
    EXPECT(aclrtStreamAbort(nullptr), 507899);
    EXPECT(aclrtSynchronizeStream(nullptr), 507899);
    EXPECT(aclrtMalloc(&memory, 8, ACL_MEM_MALLOC_HUGE_FIRST), 507899);
    EXPECT(aclrtSetDevice(0), 507899);
    EXPECT(std::string(aclGetRecentErrMsg()).find("spawn") != std::string::npos, true);
}

// Another thread is inside the runtime for most of these forks.
void fork_with_open_device()
{
    CHECK(aclrtSetDevice(0));
    aclrtNotify gate = hold(nullptr);
    parents_scalar = aclCreateScalar(&number, ACL_INT32);
    std::atomic<bool> done{false};
    std::thread busy([&] {
        while (!done) whole_program();
    });
    for (int i = 0; i < 20; i++) in_child(refused_child);
    done = true;
    busy.join();
    CHECK(aclrtRecordNotify(gate, new_stream()));
    CHECK(aclrtSynchronizeDevice());
}

void exit_with_queued_work()
{
    CHECK(aclrtSetDevice(0));
    const size_t size = 64 << 20;
    void *memory = zeroed(size);
    for (int i = 0; i < 100000; i++) CHECK(aclrtMemsetAsync(memory, size, i, size, nullptr));
}

void exit_with_blocked_stream()
{
    CHECK(aclrtSetDevice(0));
    hold(nullptr);
    std::thread([] {
        CHECK(aclrtSetDevice(0));
        aclrtSynchronizeDevice();
    }).detach();
    EXPECT(aclrtSynchronizeDeviceWithTimeout(20), 507046);
}

void exit_with_running_code()
{
    static std::atomic<int> started;
    CHECK(aclrtSetDevice(0));
    launch([](const void *, uint32_t block, uint32_t) {
        for (started += block == 0;;) pause();
    });
    const aclrtHostFunc forever = [](void *) {
        for (started++;;) pause();
    };
    CHECK(aclrtLaunchHostFunc(new_stream(), forever, nullptr));
    while (started < 2) usleep(1000);
}

void exit_from_a_host_function()
{
    CHECK(aclrtSetDevice(0));
    CHECK(aclrtLaunchHostFunc(nullptr, [](void *) { std::exit(0); }, nullptr));
    aclrtSynchronizeDevice();
    std::abort();
}

// Constructed before the first call, so destroyed after anything that the runtime registers.
struct Frame {
    aclrtStream stream = nullptr;
    ~Frame()
    {
        if (!stream) return;
        work();
        EXPECT(aclrtFree(nullptr), ACL_ERROR_INVALID_PARAM);
        EXPECT(aclGetRecentErrMsg() != nullptr, true);
        CHECK(aclrtDestroyStream(stream));
        CHECK(aclrtResetDevice(0));
        CHECK(aclFinalize());
        std::puts("destroyed");
    }
} frame;

void static_destructor()
{
    CHECK(aclInit(nullptr));
    CHECK(aclrtSetDevice(0));
    frame.stream = new_stream();
    work();
}

// Prints how many of 20 report threads, each stopped once the stream is done, ran their callback.
void short_lived_report_threads()
{
    CHECK(aclrtSetDevice(0));
    static int ran;
    for (int i = 0; i < 20; i++) {
        std::atomic<bool> done{false};
        std::thread poller([&] {
            while (!done) aclrtProcessReport(10);
        });
        const uint64_t id = poller.native_handle();
        CHECK(aclrtSubscribeReport(id, nullptr));
        CHECK(aclrtLaunchCallback([](void *) { ran++; }, nullptr, ACL_CALLBACK_NO_BLOCK, nullptr));
        CHECK(aclrtSynchronizeStream(nullptr));
        done = true;
        poller.join();
        CHECK(aclrtUnSubscribeReport(id, nullptr));
    }
    std::printf("%d\n", ran);
}

// With `number`, the program has a handler of its own.
void fault_outside_a_kernel()
{
    if (number) std::signal(SIGSEGV, [](int) { _exit(42); });
    const rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    CHECK(aclrtSetDevice(0));
    static int *volatile nowhere;
    launch([](const void *, uint32_t, uint32_t) { *nowhere = 1; });
    EXPECT(aclrtSynchronizeDevice(), 507035);
    *nowhere = 1;
}

// Prints how often the process woke in 0.3 s, with streams that wait for an event.
void idle()
{
    CHECK(aclrtSetDevice(0));
    work();
    const long before = thread_count();
    for (int i = 0; i < 100; i++) hold(new_stream());
    usleep(200000);
    const long switches = usage().ru_nvcsw;
    const std::clock_t start = std::clock();
    usleep(300000);
    std::printf("%ld %ld %f\n", thread_count() - before, usage().ru_nvcsw - switches,
                double(std::clock() - start) / CLOCKS_PER_SEC);
}

// Each stream waits for the one before it and then copies that one's word.
void chain_of_streams()
{
    const int count = 1984;
    CHECK(aclrtSetDevice(0));
    auto *words = static_cast<int32_t *>(zeroed(4 * (count + 1)));
    CHECK(aclrtMemset(words, 4, 7, 1));
    aclrtNotify gate = hold(nullptr);
    aclrtStream stream = nullptr;
    aclrtEvent event;
    CHECK(aclrtCreateEvent(&event));
    for (int i = 0; i < count; i++) {
        if (i) CHECK(aclrtStreamWaitEvent(stream = new_stream(), event));
        CHECK(aclrtMemcpyAsync(words + i + 1, 4, words + i, 4, ACL_MEMCPY_DEFAULT, stream));
        CHECK(aclrtRecordEvent(event, stream));
    }
    aclrtStream another;
    aclrtContext context;
    EXPECT(aclrtCreateStream(&another), ACL_ERROR_RT_NO_STREAM_RESOURCE);
    EXPECT(aclrtCreateContext(&context, 0), ACL_ERROR_RT_NO_STREAM_RESOURCE);
    EXPECT(aclrtSynchronizeStreamWithTimeout(stream, 1), 507046);
    EXPECT(thread_count() < 10, true);

    CHECK(aclrtSetDevice(1));
    CHECK(aclrtRecordNotify(gate, nullptr));
    CHECK(aclrtSetDevice(0));
    CHECK(aclrtSynchronizeStream(stream));
    EXPECT(read_word(words + count), 7);
    CHECK(aclrtDestroyStream(stream));
    CHECK(aclrtCreateStream(&another));
}

void many_tasks()
{
    CHECK(aclrtSetDevice(0));
    void *sum = zeroed(4), *one = zeroed(4);
    CHECK(aclrtMemset(one, 4, 1, 1));
    aclrtNotify gate = hold(nullptr);
    for (long i = 0; i < number / 10; i++) {
        for (int copy = 0; copy < 9; copy++) CHECK(aclrtMemsetAsync(one, 4, 1, 1, nullptr));
        CHECK(aclrtReduceAsync(sum, one, 4, ACL_RT_MEMCPY_SDMA_AUTOMATIC_SUM, ACL_INT32, nullptr,
                               nullptr));
    }
    CHECK(aclrtRecordNotify(gate, new_stream()));
    CHECK(aclrtSynchronizeDevice());
    EXPECT(read_word(sum), number / 10);
    print_cost();
}

void many_allocations()
{
    CHECK(aclrtSetDevice(0));
    std::vector<void *> blocks(number);
    for (int32_t i = 0; i < number; i++) {
        CHECK(aclrtMalloc(&blocks[i], 4 + i % 5 * 200, ACL_MEM_MALLOC_HUGE_FIRST));
        CHECK(aclrtMemcpy(blocks[i], 4, &i, 4, ACL_MEMCPY_HOST_TO_DEVICE));
    }
    for (long step = 0; step < number; step++) {
        const long i = step * 7919 % number;
        EXPECT(read_word(blocks[i]), i);
        CHECK(aclrtFree(blocks[i]));
    }
    print_cost();
}

} // namespace

#define SCENARIO(name) {#name, name}

int main(int argc, char **argv)
{
    const std::map<std::string, void (*)()> scenarios = {
        SCENARIO(fork_after_queries),        SCENARIO(fork_after_reset),
        SCENARIO(fork_with_open_device),     SCENARIO(exit_with_queued_work),
        SCENARIO(exit_with_blocked_stream),  SCENARIO(exit_with_running_code),
        SCENARIO(exit_from_a_host_function), SCENARIO(static_destructor),
        SCENARIO(fault_outside_a_kernel),    SCENARIO(idle),
        SCENARIO(chain_of_streams),          SCENARIO(many_tasks),
        SCENARIO(many_allocations),          SCENARIO(short_lived_report_threads),
    };
    number = argc > 2 ? std::atol(argv[2]) : 0;
    scenarios.at(argv[1])();
}
