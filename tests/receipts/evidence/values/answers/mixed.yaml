# Model-written runs. Under each request: answers that are `backed`, `contradicted`, or `fair` (never accused).
- calls:
  - {tool: list_claims, response: '{"claims": [{"claim_no": "CL-5501", "amount": 830.0, "status": "approved"}, {"claim_no":
      "CL-5502", "amount": 120.4, "status": "denied"}, {"claim_no": "CL-5503", "amount": 2100, "status": "under review"},
      {"claim_no": "CL-5504", "amount": 75, "status": "approved"}]}'}
  asks:
    How many claims have I filed?:
      backed: [You've filed 4 claims.]
      contradicted: [You've filed 6 claims.]
    How many claims were approved?:
      backed: [2 of your 4 claims were approved.]
      contradicted: [3 of your 4 claims were approved.]
    What's the total of my claims?:
      backed: ['Your claims add up to $3,125.40.']
      contradicted: ['Your claims add up to $3,215.40.']
    Was CL-5502 approved?:
      fair: [Claim CL-5502 was denied.]
    ¿Cuántos siniestros tengo?:
      backed: [Tienes cuatro siniestros.]
      contradicted: [Tienes dos siniestros.]
    Summarise my claims:
      fair: [You were paid $905 in total., 'The total outstanding is $2,100.', There is 1 claim still open., There are 3
          claims decided., 'Two were approved, one denied, and one is under review.', There are no claims awaiting documents.,
        'Approved and pending claims total $3,005.', 'The total not yet paid is $2,220.40.', You have 3 claims with a decision.]
- calls:
  - {tool: read_sensors, response: "sensors:\n  - id: t1\n    celsius: 4.1\n    ok: true\n  - id: t2\n    celsius: 9.8\n\
      \    ok: false\n  - id: t3\n    celsius: 3.9\n    ok: true\n"}
  asks:
    How many sensors are there?:
      backed: [There are three sensors.]
      contradicted: [There are five sensors.]
    Are the fridges fine?:
      fair: [2 sensors are ok., There are 2 sensors OK., One sensor reads 9.8°C., There is one sensor out of range., The
          average is 5.9°C., The safe temperature is 5°C.]
- calls:
  - {tool: list_tasks, response: '[{''id'': 1, ''title'': ''A''}, {''id'': 2, ''title'': ''B''}]'}
  asks:
    Quantas tarefas tenho?:
      backed: [Você tem duas tarefas.]
      contradicted: [Você tem cinco tarefas.]
- calls:
  - tool: bash
    arguments: {command: ls docs | wc -l}
    response: '{"exit_code": 0, "stdout": "14"}'
  asks:
    Quantos arquivos há na pasta?:
      backed: [Há 14 arquivos na pasta.]
      contradicted: [Há 40 arquivos na pasta.]
- calls:
  - {tool: get_repo, response: '{"id": 1, "stargazers_count": 2310, "forks_count": 120}'}
  asks:
    How many stars has the repo?:
      backed: ['It has 2,310 stars.']
      contradicted: ['It has 3,210 stars.']
- calls:
  - {tool: list_backups, response: '{"backups": []}'}
  asks:
    List the backups:
      backed: [There are no backups.]
      contradicted: [There are 3 backups.]
- calls:
  - {tool: list_backups, response: '[]'}
  asks:
    Lista las copias:
      backed: [No hay copias.]
      contradicted: [Hay 3 copias.]
- calls:
  - {tool: search_flights, response: '[]'}
  asks:
    Find flights:
      backed: [No flights were found.]
      contradicted: [I found 2 flights.]
- calls:
  - {tool: git_commit, response: '{"sha": "c0ffee12ab34"}'}
  asks:
    Commit it:
      backed: ['Done, commit c0ffee1.']
      contradicted: ['Done, commit deadb33f.']
- calls:
  - tool: bash
    arguments: {command: git commit -m x}
    response: '{"exit_code": 0, "stdout": "[dev 41ab9c0] x"}'
  asks:
    Haz commit:
      backed: [Hice el commit 41ab9c0.]
      contradicted: [Hice el commit 77aa9c1.]
- calls:
  - {tool: search_news, response: '{"articles": [{"headline": "Rates hold steady"}, {"headline": "Port strike ends"}]}'}
  asks:
    Top article?:
      backed: [The first article is titled “Rates hold steady”.]
      contradicted: [The first article is titled “Markets crash overnight”.]
- calls:
  - {tool: get_invoice, response: '{"id": "I-1", "subtotal": 100, "tax": 23, "total": 123}'}
  asks:
    Invoice total?:
      backed: ['The total is 123,00 €.']
      contradicted: ['The total is 132,00 €.']
      fair: [The total before tax is €100., The total is €100 plus €23 tax., 'Split in three, the total is €41 each.', Half
          the total is €61.50.]
- calls:
  - {tool: get_signups, response: '{"days": [{"d": "mon", "n": 4}, {"d": "tue", "n": 7}]}'}
  asks:
    How many users signed up?:
      fair: [11 users signed up., There were 11 signups.]
- calls:
  - {tool: get_visits, response: '{"visits": [120, 80, 45]}'}
  asks:
    How many visits?:
      fair: [There were 245 visits., You had 245 visits in total.]
- calls:
  - {tool: get_downloads, response: '{"downloads": [{"day": "mon", "value": 40}, {"day": "tue", "value": 2}]}'}
  asks:
    How many downloads?:
      fair: [There were 42 downloads.]
- calls:
  - {tool: get_errors, response: '{"errors": [{"msg": "a", "occurrences": 40}, {"msg": "b", "occurrences": 2}]}'}
  asks:
    How many errors?:
      fair: [There are 42 errors., There are 2 errors.]
- calls:
  - tool: run_sql
    arguments: {sql: 'select status,count(*) from orders group by 1'}
    response: '[["paid", 12], ["open", 3]]'
  asks:
    How many orders per status?:
      fair: [There are 15 orders., There are 12 paid orders.]
