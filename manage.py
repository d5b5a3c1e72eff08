#!/usr/bin/env python
from courseware.project.cli import main

if __name__ == "__main__":
    main()
