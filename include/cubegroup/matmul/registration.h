// What REGIST_MATMUL_OBJ does.
#pragma once

#include "cubegroup/base/call_site.h"
#include "cubegroup/matmul/matmul.h"

namespace cubegroup::detail {

/// The copy functions of the objects in one REGIST_MATMUL_OBJ.
using RegisteredCallbacks = std::array<CopyCallbacks, 8>;

/// The time for which an AIC serves its AIVs' matmul objects: on an AIV, until the end of the macro's scope.
class MatmulSession {
public:
    MatmulSession(bool cubeOnly, CallSite at = {});
    ~MatmulSession();
    MatmulSession(const MatmulSession&) = delete;
    MatmulSession& operator=(const MatmulSession&) = delete;

    /// The macro's arguments: matmul objects, each followed by a pointer to its tiling or by nothing.
    template <class Object, class... Rest>
    void Register(AscendC::TPipe* pipe, const void* workspace, Object& object, Rest&&... rest) {
        static_assert(sizeof...(Rest) < 8, "REGIST_MATMUL_OBJ takes up to four matmul objects");
        Note(object.Engine());
        if constexpr (sizeof...(Rest) > 0) {
            Continue(pipe, workspace, object, rest...);
        }
    }

    /// Returns whether this core goes on with the code after the macro. On an AIC, unless `cubeOnly`, it first serves
    /// until its AIVs' sessions have ended.
    bool Begin();

private:
    void Note(MatmulEngine& engine);

    /// The macro also takes the address of a TCubeTiling as a `void*`.
    template <class Pointer>
    static auto TypedTiling(Pointer tiling) {
        if constexpr (std::is_void_v<std::remove_pointer_t<Pointer>>) {
            return static_cast<const AscendC::tiling::TCubeTiling*>(tiling);
        } else {
            return tiling;
        }
    }

    template <class Object, class Next, class... Rest>
    void Continue(AscendC::TPipe* pipe, const void* workspace, Object& object, Next& next, Rest&... rest) {
        if constexpr (requires { next.Engine(); }) {
            Register(pipe, workspace, next, rest...);
        } else {
            if (carriesOn_) {
                object.Init(TypedTiling(next), pipe, at_);
            }
            if constexpr (sizeof...(Rest) > 0) {
                Register(pipe, workspace, rest...);
            }
        }
    }

    CallSite at_;
    bool carriesOn_ = false;
    bool isClient_ = false;
    bool isServer_ = false;
    size_t objects_ = 0;
    RegisteredCallbacks callbacks_{};  ///< An AIC calls its own, which may come from the cube's compilation.
};

}  // namespace cubegroup::detail

/// REGIST_MATMUL_OBJ, with the mode as an argument. The core that has no more to do returns from the calling function.
#define CUBEGROUP_REGISTER_MATMUL(cubeOnly, ...)                         \
    ::cubegroup::detail::MatmulSession cubegroupMatmulSession(cubeOnly); \
    cubegroupMatmulSession.Register(__VA_ARGS__);                        \
    if (!cubegroupMatmulSession.Begin()) {                               \
        return;                                                          \
    }
