"""Makes `import acl` give ascendrt's pyACL. It is on the path only where a user asked for that."""

import sys

from ascendrt import acl

sys.modules.update({"acl": acl, "acl.rt": acl.rt, "acl.util": acl.util})
