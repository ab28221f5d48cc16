/* The vendor's name for the header that declares the printf of kernels. */
#include "../../ascendc/language.h"
