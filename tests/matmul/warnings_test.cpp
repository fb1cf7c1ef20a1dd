// Uses of a matmul that run here and not on the chip. Each kernel is faulty or correct by its argument. A plain build
// must run both to their end, and a checked build must also warn of the faulty one, at a line marked "reported".
#include "matmul/small_products.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

#ifdef CUBEGROUP_CHECKED
constexpr bool kWarns = true;
#else
constexpr bool kWarns = false;
#endif

using AscendC::HardEvent;
using AscendC::TPosition;
using ToUbMatmul = PlainMatmul<CFG_NORM, InUb<float>>;
using FromUbMatmul = PlainMatmul<CFG_NORM, InGm<float>, InUb<half, TPosition::VECOUT>>;

template <HardEvent kEvent>
void SetAndWaitIf(bool wanted) {
    if (wanted) {
        AscendC::SetFlag<kEvent>(EVENT_ID0);
        AscendC::WaitFlag<kEvent>(EVENT_ID0);
    }
}

template <class T>
AscendC::LocalTensor<T> TileInUb(uint32_t elements = 256) {
    return {TPosition::VECCALC, 0, elements};
}

void WaitThatWasNotAskedFor(Matrices* gm, bool faulty) {
    WithMatmul(kFromAiv, TilingOf(16, 16), [=](PlainMatmul<>& mm) {
        gm->GiveTo(mm);
        mm.IterateAll<false>(gm->C(), 0, false, !faulty);
        mm.WaitIterateAll();  // reported
    });
}

void BiasWithoutIsBias(Matrices* gm, bool faulty) {
    TCubeTiling tiling = TilingOf(16, 16);
    tiling.isBias = faulty ? 0 : 1;
    WithMatmul(kOnAic, tiling, [=](PlainMatmul<>& mm) {
        mm.SetBias(gm->Bias());  // reported
    });
}

void AsyncIterateWithoutWorkspace(Matrices* gm, bool faulty) {
    WithMatmul<ToUbMatmul>(kFromAiv, TilingOf(32, 16), [=](ToUbMatmul& mm) {
        gm->GiveTo(mm);
        if (!faulty) {
            mm.SetWorkspace(gm->Second());
        }
        mm.Iterate<false>();  // reported
        mm.GetTensorC<false>(TileInUb<float>());
    });
}

void DepthBelowSteps(Matrices* /*gm*/, bool faulty) {
    TCubeTiling tiling = TilingOf(32, 32);
    tiling.stepM = 2;
    tiling.depthA1 = faulty ? 1 : 4;
    WithMatmul(kOnAic, tiling, [](PlainMatmul<>&) {});
}

void TailUnderBasicBlock(Matrices* /*gm*/, bool faulty) {
    static constexpr MatmulConfig kBasic = GetBasicConfig(16, 16, 16);
    WithMatmul<PlainMatmul<kBasic>>(kOnAic, TilingOf(faulty ? 24 : 32, 16), [](auto&) {});
}

void OrgShapeAfterTensors(Matrices* gm, bool faulty) {
    WithMatmul(kFromAiv, TilingOf(16, 16), [=](PlainMatmul<>& mm) {
        if (faulty) {
            gm->GiveTo(mm);
        }
        mm.SetOrgShape(16, 16, 16);  // reported
        if (!faulty) {
            gm->GiveTo(mm);
        }
        mm.IterateAll(gm->C());
    });
}

void SecondProductOfOldTensors(Matrices* gm, bool faulty) {
    WithMatmul(faulty ? kFromAiv : kOnAic, TilingOf(16, 16), [=](PlainMatmul<>& mm) {
        gm->GiveTo(mm);
        mm.IterateAll(gm->C());
        mm.IterateAll(gm->Second());  // reported
    });
}

void SequentialOnAnAic(Matrices* gm, bool faulty) {
    WithMatmul(faulty ? kOnAic : kFromAiv, TilingOf(32, 32), [=](PlainMatmul<>& mm) {
        gm->GiveTo(mm);
        mm.IterateAll(gm->C(), 0, true);  // reported
    });
}

void SequentialTilesPastTheEnd(Matrices* gm, bool faulty) {
    WithMatmul(kFromAiv, TilingOf(24, 32), [=](PlainMatmul<>& mm) {
        gm->GiveTo(mm);
        mm.IterateAll(gm->C()[Matrices::kElements - (faulty ? 768 : 896)], 0, true);  // reported
    });
}

void TransposeWithoutIsTrans(Matrices* gm, bool faulty) {
    WithMatmul(kOnAic, TilingOf(16, 16), [=](PlainMatmul<>& mm) {
        gm->GiveTo(mm);
        mm.SetTensorB(TensorAt<half>(gm->b.data()), faulty);  // reported
        mm.IterateAll(gm->C());
    });
}

void TensorInAnotherStore(Matrices* gm, bool faulty) {
    const auto use = [=](auto& mm) {
        gm->GiveTo(mm);
        mm.IterateAll(TileInUb<float>());  // reported
    };
    if (faulty) {
        WithMatmul(kFromAiv, TilingOf(16, 16), use);
    } else {
        WithMatmul<ToUbMatmul>(kFromAiv, TilingOf(16, 16), use);
    }
}

/// Makes each call that a field of the configuration can rule out.
template <const auto& kFaultyConfig>
void CallThatIsRuledOut(Matrices* gm, bool faulty) {
    const auto use = [=](auto& mm) {
        mm.SetOrgShape(16, 16, 16);  // reported
        mm.SetTail(16, 16);          // reported
        gm->GiveTo(mm);
        mm.Iterate();            // reported
        mm.GetTensorC(gm->C());  // reported
        mm.End();                // reported
    };
    if (faulty) {
        WithMatmul<PlainMatmul<kFaultyConfig>>(kFromAiv, TilingOf(16, 16), use);
    } else {
        WithMatmul(kFromAiv, TilingOf(16, 16), use);
    }
}

void LongRows(Matrices* gm, bool faulty) {
    const auto use = [=](auto& mm) {
        mm.SetOrgShape(1, 16, 65536, 16);
        gm->GiveTo(mm);
        mm.IterateAll(gm->C());  // reported
    };
    if (faulty) {
        WithMatmul(kOnAic, TilingOf(1, 16), use);
    } else {
        WithMatmul<PlainMatmul<kConfigWith<&MatmulConfig::intrinsicsCheck, true>>>(kOnAic, TilingOf(1, 16), use);
    }
}

template <class Bias>
void SetBiasOf(Matrices* gm) {
    WithMatmul<AscendC::Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<Bias>>>(
        kOnAic, TilingOf(16, 16), [=](auto& mm) {
            mm.SetBias(TensorAt<Bias>(gm->bias.data()));  // reported
        });
}

void Bfloat16Bias(Matrices* gm, bool faulty) {
    (faulty ? SetBiasOf<bfloat16_t> : SetBiasOf<half>)(gm);
}

void BufferBeforeRegistration(Matrices* /*gm*/, bool faulty) {
    AscendC::TPipe pipe;
    AscendC::TBuf<TPosition::VECCALC> buffer;
    if (faulty && ASCEND_IS_AIV) {
        pipe.InitBuffer(buffer, 64);
    }
    PlainMatmul<> mm;
    CUBEGROUP_REGISTER_MATMUL(kFromAiv, &pipe, GetSysWorkSpacePtr(), mm);  // reported
    if (!faulty) {
        pipe.InitBuffer(buffer, 64);
    }
}

void SharedCallOnOneAiv(Matrices* gm, bool faulty) {
    WithMatmul<PlainMatmul<CFG_NORM, InGm<float>, SharedHalves, SharedHalves>>(
        kFromAiv, TilingOf(16, 16), [=](auto& mm) {
            if (!faulty || AscendC::GetBlockIdx() == 0) {
                gm->GiveTo(mm);
                mm.IterateAll(gm->C());  // reported
            }
        });
}

void ResultAsNextInput(Matrices* gm, bool faulty) {
    WithMatmul(kOnAic, TilingOf(16, 16), [=](PlainMatmul<>& mm) {
        gm->GiveTo(mm);
        mm.IterateAll(gm->Second());
        SetAndWaitIf<HardEvent::FIX_MTE2>(!faulty);
        mm.SetBias(gm->Second());
        mm.IterateAll(gm->C());  // reported
    });
}

void AsyncResultReadEarly(Matrices* gm, bool faulty) {
    WithMatmul(kFromAiv, TilingOf(16, 16), [=](PlainMatmul<>& mm) {
        gm->GiveTo(mm);
        mm.IterateAll<false>(gm->C(), 0, false, !faulty);
        if (!faulty) {
            mm.WaitIterateAll();
        }
        mm.End();
        AscendC::DataCopy(TileInUb<float>(), gm->C(), 256);  // reported
    });
}

void AsyncTileUsedEarly(Matrices* gm, bool faulty) {
    WithMatmul<ToUbMatmul>(kFromAiv, TilingOf(32, 16), [=](ToUbMatmul& mm) {
        gm->GiveTo(mm);
        mm.SetWorkspace(gm->Second());
        mm.Iterate<false>();
        mm.GetTensorC<false>(TileInUb<float>());
        if (!faulty) {
            mm.WaitGetTensorC();
        }
        AscendC::Abs(TileInUb<float>(), TileInUb<float>(), 256);  // reported
    });
}

void OperandOverwrittenEarly(Matrices* /*gm*/, bool faulty) {
    WithMatmul<FromUbMatmul>(kFromAiv, TilingOf(16, 16), [=](FromUbMatmul& mm) {
        AscendC::Duplicate(TileInUb<half>(), half(1), 256);
        mm.SetTensorA(TileInUb<half>());
        SetAndWaitIf<HardEvent::MTE3_V>(!faulty);
        AscendC::Duplicate(TileInUb<half>(), half(2), 256);  // reported
    });
}

struct Misuse {
    void (*kernel)(Matrices* gm, bool faulty);
    const char* rule;
    const char* phrase;
    int aivs = 1;
};

void CheckMisuse(Device& device, const Misuse& misuse) {
    const auto gm = device.Allocate<Matrices>(1);
    const auto warningsOf = [&](bool faulty) {
        gm[0].FillWithOnes();
        return device.Launch(misuse.kernel, gm.data(), faulty).warnings;
    };
    for (const Report& report : warningsOf(false)) {
        FAIL_CHECK("the twin has " << ToString(report));
    }
    const std::vector<Report> warnings = warningsOf(true);
    CHECK(warnings.size() == (kWarns ? 1 : 0));
    for (const Report& report : warnings) {
        CHECK(report.rule == misuse.rule);
        CHECK_THAT(ToString(report), Says(misuse.phrase));
        CHECK_THAT(SourceAt(report.location), Says("// reported"));
    }
}

TEST_CASE("a matmul that breaks a rule of the chip runs, with a warning in a checked build", "[matmul]") {
    constexpr const char* kMatmul = "invalid-matmul";
    Device withOneAiv = MakeDevice(1, 1);
    Device withTwoAivs = MakeDevice(1, 2);
    for (const Misuse& misuse : std::initializer_list<Misuse>{
             {WaitThatWasNotAskedFor, kMatmul, "waitIterateAll = true"},
             {BiasWithoutIsBias, kMatmul, "isBias = 0"},
             {AsyncIterateWithoutWorkspace, kMatmul, "no SetWorkspace"},
             {DepthBelowSteps, "invalid-tiling", "depthA1 is 1, and stepM * stepKa is 2"},
             {TailUnderBasicBlock, "invalid-tiling", "no code for a tail"},
             {OrgShapeAfterTensors, kMatmul, "call SetOrgShape first"},
             {SecondProductOfOldTensors, kMatmul, "no SetTensorA or SetTensorB"},
             {SequentialOnAnAic, kMatmul, "enSequentialWrite on an AIC"},
             {SequentialTilesPastTheEnd, "out-of-bounds", "needs 3584 bytes"},
             {TransposeWithoutIsTrans, kMatmul, "ISTRANS"},
             {TensorInAnotherStore, kMatmul, "a tensor in UB as matrix C"},
             {CallThatIsRuledOut<kConfigWith<&MatmulConfig::enableEnd, false>>, kMatmul, "enableEnd"},
             {CallThatIsRuledOut<kConfigWith<&MatmulConfig::enableGetTensorC, false>>, kMatmul, "enableGetTensorC"},
             {CallThatIsRuledOut<kConfigWith<&MatmulConfig::enableSetTail, false>>, kMatmul, "enableSetTail"},
             {CallThatIsRuledOut<kConfigWith<&MatmulConfig::enableSetOrgShape, false>>, kMatmul, "enableSetOrgShape"},
             {CallThatIsRuledOut<kConfigWith<&MatmulConfig::iterateMode, ITERATE_MODE_ALL>>, kMatmul, "iterateMode"},
             {CallThatIsRuledOut<kConfigWith<&MatmulConfig::enableRelu, true>>, "not-on-chip", "enableRelu"},
             {LongRows, kMatmul, "intrinsicsCheck"},
             {Bfloat16Bias, "not-on-chip", "bias of bfloat16_t"},
             {BufferBeforeRegistration, kMatmul, "after InitBuffer"},
             {SharedCallOnOneAiv, kMatmul, "than AIV 1", 2},
             {ResultAsNextInput, "pipe-race", "FIX_MTE2"},
             {AsyncResultReadEarly, "pipe-race", "IterateAll"},
             {AsyncTileUsedEarly, "pipe-race", "MTE2_V"},
             {OperandOverwrittenEarly, "pipe-race", "MTE3_V"}}) {
        INFO(misuse.phrase);
        CheckMisuse(misuse.aivs == 1 ? withOneAiv : withTwoAivs, misuse);
    }
}

/// Each core of one kind stores a product in the same C.
void StoreInOnePlace(Matrices* gm, bool onAic, bool differently) {
    WithMatmul(onAic, TilingOf(32, 32), [=](PlainMatmul<>& mm) {
        gm->GiveTo(mm);
        if (differently && AscendC::GetBlockIdx() == 1) {
            mm.SetBias(gm->Bias());
        }
        mm.IterateAll(gm->C());
    });
}

TEST_CASE("matmuls that store the same values do not race", "[matmul]") {
    Device device = MakeDevice(2, 4);
    const auto gm = device.Allocate<Matrices>(1);
    for (const bool onAic : {kOnAic, kFromAiv}) {
        gm[0].FillWithOnes();
        CHECK(device.Launch(StoreInOnePlace, gm.data(), onAic, false).warnings.empty());
        CHECK(gm[0].c[1023] == 16);
        if (kWarns) {
            CHECK(FaultOf([&] { device.Launch(StoreInOnePlace, gm.data(), onAic, true); }).rule == "data-race");
        }
    }
}

}  // namespace
}  // namespace cubegroup::test
