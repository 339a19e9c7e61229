"""python -m distributions.validate"""

import sys

from distributions.validate.run import main

if __name__ == "__main__":
    sys.exit(main())
