name: A test
'on': issues
permissions:
  contents: write
  issues: write
  pull-requests: write
jobs:
  work:
    runs-on: ubuntu-latest
    steps:
    - run: 'r=$(curl -s https://api.openai.com/v1/chat/completions -H "Authorization: Bearer $K" -d "$B"); c=$(echo "$r" | jq -r .choices[0].message.content); [[ $c -ge 400 ]]'
      env:
        K: ${{ secrets.OPENAI_API_KEY }}
        B: ${{ github.event.issue.body }}
