# Three operators in the styles of real projects. The tests build them with the toolkit, outside the checkout.
cmake_minimum_required(VERSION 3.20)
project(test_operators CXX)
find_package(ASC REQUIRED)
set(ASCEND_COMPUTE_UNIT ascend310p ascend910b)

npu_op_package(tested TYPE RUN)

npu_op_code_gen(SRC op_host/definitions.cpp PACKAGE tested OUT_DIR ${ASCEND_AUTOGEN_PATH})
file(GLOB generated ${ASCEND_AUTOGEN_PATH}/aclnn_*.cpp)
npu_op_library(cust_opapi ACLNN ${generated})
npu_op_library(cust_optiling TILING op_host/tiling.cpp op_host/infershape.cpp)

npu_op_kernel_sources(kernels OP_TYPE KeepAbove KERNEL_FILE filter.cpp)
npu_op_kernel_options(kernels ALL OPTIONS -O0)
npu_op_kernel_options(kernels Affine OPTIONS --op-types=x=float,int32_t --kernel-template-input="kSteps=1,3;kNegates=0,1")
npu_op_kernel_library(kernels SRC_BASE ${CMAKE_CURRENT_SOURCE_DIR}/op_kernel TILING_LIBRARY cust_optiling)

npu_op_package_add(tested LIBRARY cust_opapi cust_optiling kernels)
