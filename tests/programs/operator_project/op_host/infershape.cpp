#include "register/op_impl_registry.h"

namespace ops {

IMPL_OP_INFERSHAPE(SumEach).InferShape([](gert::InferShapeContext* context) {
    *context->GetOutputShape(0) = {static_cast<int64_t>(context->GetIrInputInstanceInfo(0)->GetInstanceNum())};
    return ge::GRAPH_SUCCESS;
});

}  // namespace ops
