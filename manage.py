#!/usr/bin/env python
from storyapp.project.command import main

if __name__ == "__main__":
    main()
