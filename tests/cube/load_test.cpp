// The loads, the fills and the copies into the cube's tables, against models that move one element at a time.
#include "c_api/asc_simd.h"
#include "cube/cube_image.h"

namespace cubegroup::test {
namespace {

struct Load2d {
    Spelling spelling;
    size_t bits;
    bool fromGm;
    bool intoB;
    bool bySquares;  ///< LoadDataWithTranspose.
    bool transposes;
    bool goesBack;
    uint16_t first;
    uint8_t count;
    uint16_t stride;
    uint16_t gap;
    uint16_t fractalGap;
};

void RunLoad2d(GM_ADDR gm, const Load2d& load) {
    WithBits(load.bits, [&]<class T>(T) {
        const TPosition to = load.intoB ? TPosition::B2 : TPosition::A2;
        const uint8_t direction = load.goesBack ? 1 : 0;
        const AscendC::LoadData2DParams params(load.first, load.count, load.stride, 0, load.gap, load.transposes,
                                               direction);
        T* const target = PointerAt<T>(to);
        T* const source = PointerAt<T>(TPosition::A1);
        if (load.fromGm) {
            AscendC::LoadData(StoreAt<T>(to), TensorAt<T>(gm), params);
        } else if (load.spelling == Spelling::Cpp && load.bySquares) {
            AscendC::LoadDataWithTranspose(StoreAt<T>(to), StoreAt<T>(TPosition::A1),
                                           {load.first, load.count, load.stride, load.gap, load.fractalGap, direction});
        } else if (load.spelling == Spelling::C && load.bySquares) {
            (load.intoB ? asc_copy_l12l0b_trans : asc_copy_l12l0a_trans)(
                target, source, load.first, load.count, load.stride, load.gap, load.goesBack, load.fractalGap, {});
        } else if (load.bySquares) {
            (load.intoB ? load_cbuf_to_cb_transpose : load_cbuf_to_ca_transpose)(
                target, source, load.first, load.count, load.stride, load.gap, load.goesBack, load.fractalGap, {});
        } else if (load.spelling == Spelling::Intrinsic && load.intoB) {
            load_cbuf_to_cb(target, source, load.first, load.count, load.stride, load.gap, 0, load.transposes,
                            direction);
        } else if (load.spelling == Spelling::C && !load.intoB && !load.transposes && !load.goesBack) {
            asc_copy_l12l0a(target, source, load.first, load.count, load.stride, load.gap);
        } else {
            AscendC::LoadData(StoreAt<T>(to), StoreAt<T>(TPosition::A1), params);
        }
    });
}

void ModelLoad2d(const Load2d& load, CubeImage& image) {
    const size_t c0 = 256 / load.bits;
    const size_t height = load.bySquares ? std::max<size_t>(c0, 16) : 16;
    const size_t width = load.bySquares ? height : c0;
    // Fractals lie either below or beside one another.
    const auto indexOf = [=](size_t row, size_t column, size_t fractalStride) {
        return ((row / 16 + column / c0) * fractalStride * 16 + row % 16) * c0 + column % c0;
    };
    for (size_t repeat = 0; repeat < load.count; ++repeat) {
        const size_t square = load.goesBack ? load.first - repeat * load.stride : load.first + repeat * load.stride;
        for (size_t element = 0; element < height * width; ++element) {
            const size_t row = element / width;
            const size_t column = element % width;
            const uint32_t value =
                (load.fromGm ? image.gm : image.l1).Get(load.bits, square * height * width + indexOf(row, column, 1));
            const size_t place =
                load.bySquares || load.transposes ? indexOf(column, row, load.fractalGap + 1U) : element;
            (load.intoB ? image.b : image.a).Set(load.bits, repeat * (load.gap + 1U) * 16 * c0 + place, value);
        }
    }
}

TEST_CASE("2D loads move and transpose fractals, in each spelling", "[cube][plain]") {
    CubeBench bench;
    const CubeImage before = bench.RandomImage();
    for (int run = 0; run < Runs(80, 2000); ++run) {
        Load2d load{};
        load.spelling = bench.Pick<Spelling>(0, 2);
        load.bits = size_t{4} << bench.Pick(0, 3);
        load.bySquares = bench.Toss();
        load.fromGm = !load.bySquares && bench.Pick(0, 3) == 0;
        load.intoB = bench.Toss();
        load.transposes = load.bits == 16 && !load.fromGm && bench.Toss();
        load.goesBack = bench.Pick(0, 3) == 0;
        load.count = bench.Pick<uint8_t>(0, 4);
        load.stride = bench.Pick(0, 2);
        load.first = load.goesBack ? bench.Pick(6, 9) : bench.Pick(0, 3);
        // The squares either follow one another, or their fractals take turns.
        const bool interleaves = bench.Toss();
        load.gap = interleaves ? 0 : bench.Pick(3, 5);
        load.fractalGap = interleaves ? bench.Pick(3, 5) : 0;
        CAPTURE(run, load.bits, load.bySquares, load.transposes);
        CubeImage expected = before;
        ModelLoad2d(load, expected);
        bench.Check(before, expected, RunLoad2d, load);
    }
}

struct Load3d {
    Spelling spelling;
    size_t bits;
    bool intoB;
    AscendC::LoadData3DParamsV2<uint32_t> params;
    AscendC::LoadDataRepeatParam repeat;
    uint32_t boundary;
};

void RunLoad3d(GM_ADDR /*gm*/, const Load3d& load) {
    const auto& given = load.params;
    const TPosition to = load.intoB ? TPosition::B2 : TPosition::A2;
    AscendC::SetLoadDataBoundary(load.boundary);
    WithBits(load.bits, [&]<class T>(T) {
        T padding{};
        std::memcpy(static_cast<void*>(&padding), &given.padValue, sizeof(T));
        if (load.spelling == Spelling::Cpp) {
            AscendC::SetLoadDataRepeat(load.repeat);
            AscendC::LoadData(
                StoreAt<T>(to), StoreAt<T>(TPosition::A1),
                AscendC::LoadData3DParamsV2<T>(given.padList, given.l1H, given.l1W, given.channelSize, given.kExtension,
                                               given.mExtension, given.kStartPt, given.mStartPt, given.strideW,
                                               given.strideH, given.filterW, given.filterH, given.dilationFilterW,
                                               given.dilationFilterH, given.enTranspose, false, padding));
            return;
        }
        uint32_t pads = 0;
        std::memcpy(&pads, given.padList, sizeof(pads));
        set_fmatrix_b(uint64_t{pads} << 32 | uint64_t{given.l1H} << 16 | given.l1W);
        set_l3d_rpt(uint64_t{load.repeat.repeatMode} << 24 | uint64_t{load.repeat.repeatTime} << 16 |
                    load.repeat.repeatStride);
        set_padding(given.padValue);
        if (load.spelling == Spelling::C && !load.intoB) {
            asc_copy_l12l0a(PointerAt<T>(to), PointerAt<T>(TPosition::A1), given.kExtension, given.mExtension,
                            given.kStartPt, given.mStartPt, given.strideW, given.strideH, given.filterW, given.filterH,
                            given.dilationFilterW, given.dilationFilterH, false, false, given.enTranspose, true,
                            given.channelSize);
            return;
        }
        const std::array<uint16_t, 4> block{given.kExtension, given.mExtension, given.kStartPt, given.mStartPt};
        const std::array<uint8_t, 8> filter{given.strideW, given.strideH,         given.filterW,
                                            given.filterH, given.dilationFilterW, given.dilationFilterH};
        AscendC::LoadData(
            StoreAt<T>(to), StoreAt<T>(TPosition::A1),
            AscendC::LoadData3DParamsV2Pro(given.channelSize, given.enTranspose, false, false, false, true,
                                           std::bit_cast<uint64_t>(block), std::bit_cast<uint64_t>(filter)));
    });
}

/// One element of the matrix of all the filter's positions.
uint32_t WindowElement(const Load3d& load, const Memory& l1, int row, int column) {
    const auto& given = load.params;
    const auto [left, right, top, bottom] = given.padList;
    const int c0 = 256 / static_cast<int>(load.bits);
    const int area = given.filterH * given.filterW;
    const int across = (left + given.l1W + right - given.dilationFilterW * (given.filterW - 1) - 1) / given.strideW + 1;
    const int plane = std::min(column / (area * c0), given.channelSize / c0);
    const int channels = std::min(c0, given.channelSize - plane * c0);
    const int inPlane = column - plane * area * c0;
    if (inPlane >= area * channels) {
        return given.padValue;
    }
    const int tap = inPlane / channels;
    const int y = row / across * given.strideH + tap / given.filterW * given.dilationFilterH - top;
    const int x = row % across * given.strideW + tap % given.filterW * given.dilationFilterW - left;
    if (y < 0 || y >= given.l1H || x < 0 || x >= given.l1W) {
        return given.padValue;
    }
    const int element = plane * given.l1H * given.l1W * c0 + (y * given.l1W + x) * channels + inPlane % channels;
    const auto index = static_cast<size_t>(element);
    return l1.Get(load.bits, load.boundary == 0 ? index : index % (load.boundary * 8 / load.bits));
}

void ModelLoad3d(const Load3d& load, CubeImage& image) {
    const auto& given = load.params;
    const size_t c0 = 256 / load.bits;
    const bool alongK = load.repeat.repeatMode == 1;
    const size_t rows = given.mExtension * size_t{alongK ? uint8_t{1} : load.repeat.repeatTime};
    const size_t columns = given.kExtension * size_t{alongK ? load.repeat.repeatTime : uint8_t{1}};
    for (size_t row = 0; row < rows; ++row) {
        for (size_t column = 0; column < columns; ++column) {
            const size_t fromRow =
                given.mStartPt + row % given.mExtension + row / given.mExtension * load.repeat.repeatStride * 16;
            const size_t fromColumn =
                given.kStartPt + column % given.kExtension + column / given.kExtension * load.repeat.repeatStride * c0;
            const uint32_t value =
                WindowElement(load, image.l1, static_cast<int>(fromRow), static_cast<int>(fromColumn));
            if (load.intoB) {
                image.b.Set(load.bits, IndexInB(row, column, columns / 16, c0), value);
            } else if (given.enTranspose) {
                image.a.Set(load.bits, IndexInA(column, row, rows / c0, c0), value);
            } else {
                image.a.Set(load.bits, IndexInA(row, column, columns / c0, c0), value);
            }
        }
    }
}

Load3d RandomLoad3d(CubeBench& bench) {
    Load3d load{};
    load.spelling = bench.Pick<Spelling>(0, 2);
    load.bits = size_t{4} << bench.Pick(0, 3);
    load.intoB = load.bits >= 16 && bench.Pick(0, 2) == 0;
    const auto c0 = static_cast<int>(256 / load.bits);
    auto& params = load.params;
    params.enTranspose = load.bits >= 16 && bench.Toss();
    params.l1H = bench.Pick(5, 9);
    params.l1W = bench.Pick(5, 11);
    params.channelSize = static_cast<uint16_t>(bench.Pick(1, 3) * c0 + (bench.Pick(0, 2) == 0 ? c0 / 2 : 0));
    if (bench.Pick(0, 2) != 0) {
        for (uint8_t* field : {&params.strideW, &params.strideH, &params.dilationFilterW, &params.dilationFilterH}) {
            *field = bench.Pick<uint8_t>(1, 2);
        }
        for (uint8_t& pad : params.padList) {
            pad = bench.Pick<uint8_t>(0, 2);
        }
        params.filterW = bench.Pick<uint8_t>(1, 3);
        params.filterH = bench.Pick<uint8_t>(1, 3);
    }
    params.padValue = 0x01020305;
    params.mStartPt = bench.Pick(0, 9);
    params.kStartPt = static_cast<uint16_t>(bench.Pick(0, 2) * c0);
    params.kExtension = static_cast<uint16_t>(bench.Pick(1, 4) * std::max(c0, 16));
    load.repeat = {bench.Pick(1, 3), bench.Pick<uint8_t>(1, 2), bench.Pick<uint8_t>(0, 1)};
    const bool mayEndHalfway = load.intoB && load.bits == 32 && load.repeat.repeatTime == 1;
    params.mExtension = static_cast<uint16_t>(bench.Pick(1, 3) * (mayEndHalfway ? 8 : 16));
    load.boundary = bench.Pick(0, 4) == 0 ? 1024 : 0;
    return load;
}

TEST_CASE("the 3D load cuts an image into windows", "[cube][plain]") {
    CubeBench bench;
    const CubeImage before = bench.RandomImage();
    for (int run = 0; run < Runs(100, 3000); ++run) {
        const Load3d load = RandomLoad3d(bench);
        CAPTURE(run, load.bits, load.intoB, load.params.enTranspose, load.boundary);
        CubeImage expected = before;
        ModelLoad3d(load, expected);
        bench.Check(before, expected, RunLoad3d, load);
    }
}

/// Puts `value(row, index)` at each of `count` elements of rows that are `pitch` elements apart.
template <class Value>
void SetRows(Memory& memory, size_t bits, size_t rows, size_t count, size_t pitch, Value value) {
    for (size_t element = 0; element < rows * count; ++element) {
        memory.Set(bits, element / count * pitch + element % count, value(element / count, element % count));
    }
}

TEST_CASE("a fill counts blocks in L1, and fractals in L0", "[cube][plain]") {
    CubeBench bench;
    const CubeImage before = bench.RandomImage();
    CubeImage expected = before;
    SetRows(expected.l1, 16, 3, 32, 112, [](size_t, size_t) { return 0x3e00U; });
    SetRows(expected.a, 32, 2, 256, 384, [](size_t, size_t) { return 0x12345678U; });
    SetRows(expected.b, 16, 2, 256, 1024, [](size_t, size_t) { return 0xc000U; });
    bench.Check<int>(
        before, expected,
        [](GM_ADDR, const int&) {
            AscendC::Fill(StoreAt<half>(TPosition::A1), {3, 2, 5, 1.5});
            AscendC::InitConstValue(StoreAt<int32_t>(TPosition::A2), {2, 2, 1, 0x12345678});
            asc_fill_value_config config;
            config.repeat = 2;
            config.blk_num = 1;
            config.dst_gap = 3;
            asc_fill_l0b(PointerAt<float>(TPosition::B2), half(-2), config);
        },
        0);
}

TEST_CASE("copies into the BiasTable and the Fixpipe buffer have units of their own", "[cube][plain]") {
    CubeBench bench;
    CubeImage before = bench.RandomImage();
    SetRows(before.l1, 16, 1, 512, 0, [](size_t, size_t index) { return half(index).Bits(); });
    CubeImage expected = before;
    SetRows(expected.bias, 32, 2, 32, 48,
            [](size_t row, size_t index) { return std::bit_cast<uint32_t>(static_cast<float>(row * 80 + index)); });
    SetRows(expected.scales, 8, 2, 256, 384,
            [&](size_t row, size_t index) { return before.l1.Get(8, row * 288 + index); });
    bench.Check<int>(
        before, expected,
        [](GM_ADDR, const int&) {
            AscendC::DataCopy(StoreAt<float>(TPosition::C2), StoreAt<half>(TPosition::A1), {2, 1, 3, 1});
            AscendC::DataCopy(StoreAt<uint64_t>(TPosition::C2PIPE2GM), StoreAt<uint64_t>(TPosition::A1), {2, 2, 1, 1});
        },
        0);
}

TEST_CASE("raw copies into L1 pad, strip padding, and turn rows into NZ", "[cube][plain]") {
    CubeBench bench;
    const CubeImage before = bench.RandomImage();
    CubeImage expected = before;
    const Memory& gm = before.gm;
    SetRows(expected.l1, 16, 3, 16, 16,
            [&](size_t row, size_t index) { return index < 4 ? gm.Get(16, row * 4 + index) : 7; });
    for (size_t byte = 0; byte < 32; ++byte) {
        expected.l1.Set(8, 512 + byte, gm.Get(8, byte / 8 * 32 + byte % 8));
        expected.l1.Set(8, 1024 + byte, gm.Get(8, byte));
    }
    for (size_t element = 0; element < size_t{5} * 32; ++element) {
        const size_t row = element / 32;
        const size_t column = element % 32;
        expected.l1.Set(16, 1024 + IndexInC(row, column, 7), column < 21 ? gm.Get(16, row * 23 + column) : 0);
    }
    bench.Check<int>(
        before, expected,
        [](GM_ADDR source, const int&) {
            auto* l1 = PointerAt<uint8_t>(TPosition::A1);
            set_padding(7);
            copy_gm_to_cbuf(l1, source, 0, 1, 3, 0, 0, PAD_MODE4);
            asc_copy_gm2l1_pad7(l1 + 512, source, 128);
            asc_copy_gm2l1(static_cast<void*>(l1 + 1024), static_cast<void*>(source), 1, 1, 0, 0);
            // On the chip a pointer is an offset in its store.
            copy_gm_to_cbuf_multi_nd2nz_b16(reinterpret_cast<half*>(2048), source, 0, 1, 5, 21, 0, 23, 7, 1, 0);
        },
        0);
}

}  // namespace
}  // namespace cubegroup::test
