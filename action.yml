name: jevhost
description: Puts jevhost on the PATH, for the steps that follow

inputs:
  release:
    description: The tag of a release of this action's repository. Without it, jevhost is built from the action's source.
    default: ""
  cache-models:
    description: Keep the embedded judge's models from run to run
    default: "false"
  token:
    description: A token that may read that release
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - if: inputs.release != ''
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        GH_REPO: ${{ github.action_repository || github.repository }}
        RELEASE: ${{ inputs.release }}
      run: |
        cd "$(mktemp -d)"
        platform=$(echo "${RUNNER_OS/macOS/darwin}-$RUNNER_ARCH" | tr '[:upper:]' '[:lower:]')
        archive=jevhost-${RELEASE#v}-$platform.tar.gz
        gh release download "$RELEASE" --pattern "$archive" --pattern SHA256SUMS
        grep -F " $archive" SHA256SUMS | shasum -a 256 --check
        mkdir -p "$RUNNER_TEMP/jevhost"
        tar -xzf "$archive" -C "$RUNNER_TEMP/jevhost" --strip-components 1
    - if: inputs.release == ''
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/jevhost"
    - id: installed
      shell: bash
      run: |
        echo "$RUNNER_TEMP/jevhost/bin" >>"$GITHUB_PATH"
        echo "JEVHOST_MODELS=${JEVHOST_MODELS:-$RUNNER_TEMP/jevhost/models}" >>"$GITHUB_ENV"
        echo "version=$("$RUNNER_TEMP/jevhost/bin/jevhost" --version | tr ' ' -)" >>"$GITHUB_OUTPUT"
    - if: inputs.cache-models == 'true'
      uses: actions/cache@v4
      with:
        path: ${{ env.JEVHOST_MODELS }}
        key: ${{ steps.installed.outputs.version }}-models
