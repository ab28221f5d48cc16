/* Data types as operators see them: categories, promotion and permitted casts. */
#ifndef ART_NN_TYPES_H
#define ART_NN_TYPES_H

#include "acl/acl.h"
#include "kernels/elementwise.h"

typedef enum art_category { ART_BOOLEAN, ART_INTEGRAL, ART_FLOATING, ART_COMPLEX } art_category;

/* False for a type that the engine has no arithmetic for. */
bool art_number_from_acl(aclDataType type, art_number *number);

/* Such as "ACL_FLOAT". */
const char *art_number_name(art_number type);

art_category art_number_category(art_number type);
art_number art_promote(art_number a, art_number b);

/* A scalar changes the result's type only if it is of a higher category than the tensor. */
art_number art_promote_with_scalar(art_number tensor, art_number scalar);

/* Narrowing is allowed; moving to a lower category is not. */
bool art_can_cast(art_number from, art_number to);

#endif
