extern "C" __global__ __aicore__ void named()
{
    printf("%s\n", NAME);
}

extern "C" void HostFunction() {}
