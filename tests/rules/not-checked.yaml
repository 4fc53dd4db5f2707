of: file
name: tools.py
fails: 'TOOL = {"name": "f", "input_schema": {"type": "object", "properties": {"id": make_id()}}}'
near miss: 'ID = {}; TOOL = {"name": "f", "input_schema": {"type": "object", "properties": {"id": ID}}}'
