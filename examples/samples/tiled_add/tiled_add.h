// z = x + y. Each block streams its share through the Unified Buffer, a tile at a time.
#ifndef TILED_ADD_H
#define TILED_ADD_H

#include "kernel_operator.h"

template <class T, uint32_t TILE_LENGTH> class KernelAdd
{
public:
    // `length` must be a multiple of TILE_LENGTH times the number of blocks.
    __aicore__ inline KernelAdd(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t length)
        : blockLength(length / AscendC::GetBlockNum())
    {
        const uint32_t start = blockLength * AscendC::GetBlockIdx();
        xGm.SetGlobalBuffer((__gm__ T *)x + start, blockLength);
        yGm.SetGlobalBuffer((__gm__ T *)y + start, blockLength);
        zGm.SetGlobalBuffer((__gm__ T *)z + start, blockLength);
        pipe.InitBuffer(xQueue, BUFFER_NUM, TILE_LENGTH * sizeof(T));
        pipe.InitBuffer(yQueue, BUFFER_NUM, TILE_LENGTH * sizeof(T));
        pipe.InitBuffer(zQueue, BUFFER_NUM, TILE_LENGTH * sizeof(T));
    }

    __aicore__ inline void Process()
    {
        for (uint32_t offset = 0; offset < blockLength; offset += TILE_LENGTH) {
            CopyIn(xQueue, xGm[offset]);
            CopyIn(yQueue, yGm[offset]);
            Compute();
            CopyOut(zGm[offset]);
        }
    }

private:
    static constexpr int32_t BUFFER_NUM = 2;
    using InQueue = AscendC::TQue<AscendC::TPosition::VECIN, BUFFER_NUM>;

    __aicore__ inline void CopyIn(InQueue &queue, const AscendC::GlobalTensor<T> &source)
    {
        AscendC::LocalTensor<T> tile = queue.AllocTensor<T>();
        AscendC::DataCopy(tile, source, TILE_LENGTH);
        queue.EnQue(tile);
    }

    __aicore__ inline void Compute()
    {
        AscendC::LocalTensor<T> x = xQueue.DeQue<T>();
        AscendC::LocalTensor<T> y = yQueue.DeQue<T>();
        AscendC::LocalTensor<T> z = zQueue.AllocTensor<T>();
        AscendC::Add(z, x, y, TILE_LENGTH);
        zQueue.EnQue<T>(z);
        xQueue.FreeTensor(x);
        yQueue.FreeTensor(y);
    }

    __aicore__ inline void CopyOut(const AscendC::GlobalTensor<T> &destination)
    {
        AscendC::LocalTensor<T> z = zQueue.DeQue<T>();
        AscendC::DataCopy(destination, z, TILE_LENGTH);
        zQueue.FreeTensor(z);
    }

    uint32_t blockLength;
    AscendC::TPipe pipe;
    InQueue xQueue, yQueue;
    AscendC::TQue<AscendC::TPosition::VECOUT, BUFFER_NUM> zQueue;
    AscendC::GlobalTensor<T> xGm, yGm, zGm;
};

#endif
