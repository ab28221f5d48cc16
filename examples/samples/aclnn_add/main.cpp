// out = matrix + 10 * row, where the row is broadcast over the matrix.
#include "../utils.h"
#include "aclnnop/aclnn_add.h"

static aclTensor *CreateAclTensor(const std::vector<int64_t> &shape, void *data)
{
    return aclCreateTensor(shape.data(), shape.size(), aclDataType::ACL_FLOAT, nullptr, 0,
                           aclFormat::ACL_FORMAT_ND, shape.data(), shape.size(), data);
}

static int Run(aclrtStream stream)
{
    std::vector<float> matrix{0, 1, 2, 3, 4, 5}, row{1, 2, 3}, result(6);
    void *matrixData, *rowData, *outData;
    CHECK_ERROR(Upload(matrix, &matrixData));
    CHECK_ERROR(Upload(row, &rowData));
    CHECK_ERROR(Upload(result, &outData));
    aclTensor *self = CreateAclTensor({2, 3}, matrixData);
    aclTensor *other = CreateAclTensor({3}, rowData);
    aclTensor *out = CreateAclTensor({2, 3}, outData);
    float ten = 10;
    aclScalar *alpha = aclCreateScalar(&ten, aclDataType::ACL_FLOAT);

    uint64_t workspaceSize;
    aclOpExecutor *executor;
    void *workspace = nullptr;
    CHECK_ERROR(aclnnAddGetWorkspaceSize(self, other, alpha, out, &workspaceSize, &executor));
    if (workspaceSize)
        CHECK_ERROR(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK_ERROR(aclnnAdd(workspace, workspaceSize, executor, stream));
    CHECK_ERROR(aclrtSynchronizeStream(stream));
    CHECK_ERROR(Download(outData, result));

    CHECK_ERROR(aclDestroyScalar(alpha));
    for (aclTensor *tensor : {self, other, out}) CHECK_ERROR(aclDestroyTensor(tensor));
    for (void *memory : {matrixData, rowData, outData, workspace})
        if (memory) CHECK_ERROR(aclrtFree(memory));
    return Verify(result, [&](size_t i) { return matrix[i] + 10 * row[i % 3]; });
}

int main()
{
    return RunOnDevice(Run);
}
