#!/usr/bin/env bash
# Stands in for `gh api`, on the comments of pull request 7 of team/game, which are in the JSON file $COMMENTS.
set -euo pipefail
[[ $1 == api && -n $GH_TOKEN ]]
shift
method=GET filter=. pages=1 body=
while (($#)); do
  case $1 in
    --silent) ;;
    --paginate) pages=1000 ;;
    --method) method=$2 && shift ;;
    --jq) filter=$2 && shift ;;
    --field) body=${2#body=@} && shift ;;
    -*) echo "unknown flag $1" >&2 && exit 1 ;;
    *) path=${1#repos/team/game/issues/} ;;
  esac
  shift
done

edit() {
  jq --rawfile body "$body" "$1" "$COMMENTS" >"$COMMENTS.new"
  mv "$COMMENTS.new" "$COMMENTS"
}

case "$method $path" in
  # One comment to a page.
  "GET 7/comments") jq ".[:$pages][] | [.]" "$COMMENTS" | jq --raw-output "$filter" ;;
  "POST 7/comments") edit '. + [{id: (length + 1), user: {login: "github-actions[bot]"}, body: $body}]' ;;
  "PATCH comments/"*) edit "(.[] | select(.id == ${path#comments/}) | .body) = \$body" ;;
  *) echo "not found: $method $path" >&2 && exit 1 ;;
esac
