"""`python -m convscope`"""

if __name__ == "__main__":
    # Workers run this file again, outside the package, where a relative import would fail.
    from .cli import main

    main()
