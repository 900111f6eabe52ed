#!/bin/sh
# Makes a home folder in the working directory, with the project ~/shop in which all is committed and pushed.
# With the argument "busy", the project also has work that exists nowhere else.
set -e
write() {
	text=$1
	shift
	for file in "$@"; do
		mkdir -p "$(dirname "$file")"
		echo "$text of $file" >"$file"
	done
}
git config --global user.name Ana
git config --global user.email ana@example.invalid

write text .profile Letters/bank.odt Letters/2025/tax.pdf Photos/cat.jpg bin/backup .tool/settings.ini \
	.cache/tool/index .npm/_cacache/a .ssh/id_rsa .ssh/id_rsa.pub .ssh/config .aws/credentials .aws/config .netrc \
	blog/package.json blog/post.md blog/dist/index.html blog/node_modules/a/a.js Letters/.DS_Store
echo '-----BEGIN OPENSSH PRIVATE KEY-----' >.ssh/deploy
echo 'registry=https://registry.example.invalid/' >.npmrc

git init -q --bare origin.git
git init -q -b main shop
cd shop
edited='lib/cart.py lib/tax/rates.py web/[id].tsx README.md package-lock.json'
# shellcheck disable=SC2086
write first $edited lib/util.py docs/guide.md docs/faq.md .env.sample package.json build/release.sh
echo 'DROP TABLE orders;' >docs/reset.sql
printf '%s\n' node_modules/ dist/ .venv/ __pycache__/ '*.log' .env '*.sqlite' '*.tfstate' uploads/ generated/ >.gitignore
git add -A
git commit -qm first
git branch merged
git remote add origin ../origin.git
git push -q origin main
write made node_modules/a/test.sqlite dist/a.js dist/b.js .venv/cert.pem lib/__pycache__/a.pyc run.log \
	generated/a.ts generated/b.ts
[ "$1" = busy ] || exit 0

git switch -qc idea
write idea docs/guide.md
git commit -qam idea
git switch -q main
git commit -q --allow-empty -m dropped
git reset -q --hard HEAD~1
git worktree add -q ../shop-busy -b busy
git worktree add -q ../shop-idle -b idle
write edit ../shop-busy/README.md
write stashed lib/util.py
git stash -q
# shellcheck disable=SC2086
write edit $edited
write staged lib/new.py
git add lib/new.py
write mine .env var/shop.sqlite infra/live.tfstate uploads/a.png uploads/b.png orders.db signing.pem \
	drafts/a.md drafts/b.md try.py coverage/a.html coverage/b.html
