"""pyACL, the vendor's Python module `acl`, with its argument order, results and exceptions."""

from .. import _api, _extension, _home
from . import _absent, _adapters, _table
from . import rt as rt
from . import util as util
from ._table import bind as _bind

# Programs look for this library among those that the import has loaded.
_library = _extension.ffi.dlopen(str(_home.HOME / "lib64" / "libascendcl.so"))

init = _bind(_api.aclInit, "config_path:s", optional=True)
finalize = _bind(_api.aclFinalize)
finalize_reference = _bind(_api.aclFinalizeReference)
get_soc_name = _bind(_api.aclrtGetSocName)
get_recent_err_msg = _bind(_api.aclGetRecentErrMsg)
get_version = _bind(_api.aclrtGetVersion)
get_version_str = _bind(_api.aclsysGetVersionStr, "package:s")
get_cann_attribute_list = _bind(_api.aclGetCannAttributeList)
get_cann_attribute = _bind(_api.aclGetCannAttribute, "attr:i")
get_device_capability = _bind(_api.aclGetDeviceCapability, "device:u info:i")
create_data_buffer = _bind(_api.aclCreateDataBuffer, "ptr size")
destroy_data_buffer = _bind(_api.aclDestroyDataBuffer, "buf")
get_data_buffer_addr = _bind(_api.aclGetDataBufferAddr, "buf")
get_data_buffer_size = _bind(_api.aclGetDataBufferSize, "buf")
get_data_buffer_size_v2 = _bind(_api.aclGetDataBufferSizeV2, "buf")
update_data_buffer = _bind(_api.aclUpdateDataBuffer, "buf ptr size")
data_type_size = _bind(_api.aclDataTypeSize, "dtype:i")
float16_to_float = _bind(_api.aclFloat16ToFloat, "bits:h")
float_to_float16 = _bind(_api.aclFloatToFloat16, "x:f")
app_log = _bind(_adapters.app_log, "level:i text:s")

# Tensor descriptors
create_tensor_desc = _bind(_adapters.create_tensor_desc, "dtype:i dims:dims format:i")
destroy_tensor_desc = _bind(_api.aclDestroyTensorDesc, "desc")
get_tensor_desc_size = _bind(_api.aclGetTensorDescSize, "desc")
get_tensor_desc_type = _bind(_api.aclGetTensorDescType, "desc")
get_tensor_desc_format = _bind(_api.aclGetTensorDescFormat, "desc")
get_tensor_desc_element_count = _bind(_api.aclGetTensorDescElementCount, "desc")
get_tensor_desc_num_dims = _bind(_api.aclGetTensorDescNumDims, "desc")
get_tensor_desc_dim = _bind(_api.aclGetTensorDescDim, "desc index")
get_tensor_desc_dim_v2 = _bind(_api.aclGetTensorDescDimV2, "desc index")
set_tensor_const = _bind(_api.aclSetTensorConst, "desc ptr size")

_table.publish(globals())
_absent.explain(globals())
