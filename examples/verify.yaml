# receipts verify --config examples/verify.yaml
allow:
  directory: ${NOTES_FOLDER}
  folders: [.]

checks:
  - name: the file was written
    tool: write_file
    probe: file
    path: "{parameters.path}"
    content: "{parameters.text}"
