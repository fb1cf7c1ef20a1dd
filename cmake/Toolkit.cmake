# The names by which build files link the vendor's libraries. Each of them is libcubegroup.
set(CUBEGROUP_VENDOR_LIBRARIES
    acl_op_compiler acl_rt ascend_dump ascendalog ascendc_runtime ascendcl c_sec error_manager exe_graph graph graph_base
    mmpa nnopbase opp_registry platform profapi register runtime tiling_api unified_dlog)
