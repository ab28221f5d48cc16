__global__ __vector__ void from_shared()
{
    printf("shared\n");
}
