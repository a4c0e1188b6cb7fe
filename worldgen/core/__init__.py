"""What every stage builds on: fields, parameters, the stage decorator, errors and files."""
