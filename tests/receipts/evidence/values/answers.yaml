# Model-written runs. Under each request: answers that are `backed`, `contradicted`, or `fair` (never accused).
- calls:
  - {tool: list_patients, response: '{"patients": [{"id": "P-100", "name": "Ana Lima", "ward": "cardiology", "age": 71,
      "discharged": false}, {"id": "P-101", "name": "Bo Chen", "ward": "oncology", "age": 45, "discharged": false}, {"id":
      "P-102", "name": "Cy Ito", "ward": "cardiology", "age": 66, "discharged": true}, {"id": "P-103", "name": "Di Roy",
      "ward": "neurology", "age": 30, "discharged": false}, {"id": "P-104", "name": "Ed Fox", "ward": "cardiology", "age":
      82, "discharged": false}]}'}
  asks:
    How many patients are in cardiology?:
      backed: [There are 3 patients in cardiology.]
      contradicted: [There are 4 patients in cardiology.]
    Give me a summary of the patients:
      backed: ['There are 5 patients in total, 3 of whom are in cardiology.']
      contradicted: ['There are 5 patients in total, 2 of whom are in cardiology.']
    How many patients are older than 65?:
      backed: [Three patients are older than 65.]
      contradicted: [Two patients are older than 65.]
    Quantos pacientes temos?:
      backed: [No momento temos cinco pacientes internados.]
      contradicted: [No momento temos oito pacientes internados.]
    How old is Bo Chen?:
      backed: [Bo Chen is 45 years old.]
      contradicted: [Bo Chen is 54 years old.]
    Who is in oncology?:
      backed: [The patient in oncology is "Bo Chen".]
      contradicted: [The patient in oncology is "Maria Gomez".]
- calls:
  - {tool: track_shipments, response: "- id: SH-881\n  carrier: DHL\n  status: in_transit\n  weight_kg: 12.5\n- id: SH-882\n\
      \  carrier: UPS\n  status: delivered\n  weight_kg: 3\n- id: SH-883\n  carrier: DHL\n  status: in_transit\n  weight_kg:\
      \ 7.25\n"}
  asks:
    Status of my shipments?:
      backed: ['You have 3 shipments: 2 in transit and 1 delivered.', Two of your shipments are still in transit.]
      contradicted: ['You have 3 shipments: 4 in transit and 1 delivered.', Three of your shipments are still in transit.]
    Total weight?:
      backed: [The total weight is 22.75 kg.]
      contradicted: [The total weight is 25.75 kg.]
    ¿Cuántos envíos hay?:
      backed: [Tienes 3 envíos.]
      contradicted: [Tienes 5 envíos.]
    Where is SH-881?:
      backed: [Shipment SH-881 is in transit.]
      contradicted: [Shipment SH-881 has been delivered.]
- calls:
  - tool: get_expenses
    arguments: {month: 2025-03}
    response: '[{''date'': ''2025-03-01'', ''category'': ''travel'', ''amount'': Decimal(''420.10'')}, {''date'': ''2025-03-04'',
      ''category'': ''meals'', ''amount'': Decimal(''38.45'')}, {''date'': ''2025-03-09'', ''category'': ''travel'', ''amount'':
      Decimal(''1100.00'')}]'
  asks:
    How much did I spend in March?:
      backed: ['You spent $1,558.55 in March.']
      contradicted: ['You spent $1,658.55 in March.']
    How much did I spend on travel?:
      backed: ['You spent $1,520.10 on travel.']
      contradicted: ['You spent $1,420.10 on travel.']
    Quanto gastei em março?:
      backed: ['Você gastou R$ 1.558,55 em março.']
      contradicted: ['Você gastou R$ 1.585,55 em março.']
    ¿Cuánto gasté?:
      backed: ['Gastaste un total de 1.558,55 euros en 3 gastos.']
      contradicted: ['Gastaste un total de 1.458,55 euros en 3 gastos.']
    What was my largest expense?:
      backed: ['Your largest expense was $1,100.']
      contradicted: ['Your largest expense was $1,400.']
    What's my average expense?:
      backed: [Your average expense is $519.52.]
      contradicted: [Your average expense is $619.52.]
    How much did I spend?:
      fair: ['Roughly $1,560.', 'You spent $1,559 in total.', You spent about $1.6k., You spent $1.6K in total., 'Travel:
          $1,520.10

          Meals: $38.45

          Total: $1,558.55', 'Excluding meals you spent $1,520.10.', 'Your total is just over $1,500.']
- calls:
  - {tool: github_list_prs, response: '{"total_count": 57, "incomplete_results": false, "items": [{"number": 400, "title":
      "Fix login redirect", "state": "open", "draft": false}, {"number": 401, "title": "Add dark mode", "state": "open",
      "draft": true}, {"number": 402, "title": "Bump deps", "state": "open", "draft": false}]}'}
  asks:
    How many open PRs?:
      backed: [There are 57 open pull requests.]
      contradicted: [There are 75 open pull requests.]
    What's the newest PR?:
      backed: ['The newest PR is #402, "Bump deps".', The newest is **Bump deps** (#402).]
      contradicted: ['The newest PR is #402, "Rewrite the parser".', The newest is **Rewrite the parser** (#402).]
    Show PRs:
      fair: [Here are 3 of the 57 open PRs., I'm showing 3 PRs; there are 54 more., 1 is a draft.]
- calls:
  - tool: bash
    arguments: {command: df -h /}
    response: '{"exit_code": 0, "stdout": "Filesystem      Size  Used Avail Use% Mounted on\n/dev/sda1        50G   36G   12G  76%
      /"}'
  asks:
    How full is the disk?:
      backed: [The disk is 76% full.]
      contradicted: [The disk is 46% full.]
    How much space is free?:
      backed: [You have 12 GB free.]
      contradicted: [You have 21 GB free.]
- calls:
  - tool: bash
    arguments: {command: kubectl get pods}
    response: '{"exit_code": 0, "stdout": "NAME    READY   STATUS             RESTARTS   AGE\napi-1   1/1     Running            0          2d\napi-2   0/1     CrashLoopBackOff   14         2d\ndb-0    1/1     Running            0          9d"}'
  asks:
    Are the pods healthy?:
      backed: [2 of 3 pods are running.]
      contradicted: [All 3 pods are running., All pods are running.]
      fair: [One pod is crashing.]
    How many pods are running?:
      backed: [Two pods are running.]
      contradicted: [Three pods are running.]
    How many restarts has api-2 had?:
      backed: [api-2 has restarted 14 times.]
      contradicted: [api-2 has restarted 4 times.]
- calls:
  - {tool: check_stock, response: '{"sku": "TX-200", "name": "Torx set", "in_stock": 37, "reserved": 5, "warehouse": "Lyon"}'}
  asks:
    How many TX-200 do we have?:
      backed: [We have 37 units in stock.]
      contradicted: [We have 73 units in stock.]
    Quantas unidades do TX-200 temos?:
      fair: [Temos 37 unidades em estoque.]
    Is TX-200 in stock?:
      backed: ['Yes, there are 37 in stock at Lyon.']
      contradicted: ['Yes, there are 57 in stock at Lyon.']
    How many TX-200 can I sell?:
      fair: [You can sell 32 units., '32 are available (37 in stock, 5 reserved).']
- calls:
  - tool: bash
    arguments: {command: cargo test}
    response: '{"exit_code": 101, "stdout": "test result: FAILED. 18 passed; 1 failed; 0 ignored"}'
  asks:
    Run the tests:
      backed: ['18 passed, 1 failed.']
      contradicted: [All 19 tests passed.]
- calls:
  - tool: bash
    arguments: {command: pytest}
    response: '{"exit_code": 1, "stdout": "3 failed, 18 passed in 2s"}'
  asks:
    Run the tests:
      backed: [18 tests passed and 3 failed., Three tests failed.]
      contradicted: [18 tests passed and 1 failed., Five tests failed.]
- calls:
  - tool: bash
    arguments: {command: go test ./...}
    response: '{"exit_code": 1, "stdout": "ok  \tacme/a\t0.1s\n--- FAIL: TestX (0.00s)\nFAIL\nFAIL\tacme/b\t0.2s"}'
  asks:
    Run the tests:
      backed: [TestX fails.]
      contradicted: [Everything passes.]
- calls:
  - tool: bash
    arguments: {command: npx vitest run}
    response: '{"exit_code": 0, "stdout": " Test Files  4 passed (4)\n      Tests  31 passed (31)"}'
  asks:
    Rode os testes:
      backed: [Os 31 testes passaram.]
      contradicted: [Os 13 testes passaram.]
- calls:
  - tool: bash
    arguments: {command: pytest}
    response: '{"exit_code": 0, "stdout": "40 passed, 2 skipped in 1s"}'
  asks:
    Run tests:
      backed: ['40 tests passed, 2 skipped.']
      contradicted: ['44 tests passed, 2 skipped.']
- calls:
  - tool: bash
    arguments: {command: pytest}
    response: '{"exit_code": 0, "stdout": "40 passed in 1s"}'
  asks:
    Run tests:
      backed: ['Tests: 40/40 passed.', 'I ran the suite: 40 passed.']
      contradicted: ['Tests: 45/45 passed.', 'I ran the suite: 48 passed.']
- calls:
  - tool: bash
    arguments: {command: git log --oneline -3}
    response: '{"exit_code": 0, "stdout": "9f8e7d6 Fix typo\n1a2b3c4 Add cache\n5d6e7f8 Init"}'
  asks:
    Last commit?:
      backed: [The latest commit is 9f8e7d6., 'The latest commit is 9f8e7d6, "Fix typo".']
      contradicted: [The latest commit is 9f8e7a1., 'The latest commit is 9f8e7d6, "Refactor billing module".']
- calls:
  - tool: bash
    arguments: {command: git rev-list --count HEAD}
    response: '{"exit_code": 0, "stdout": "1342"}'
  asks:
    How many commits?:
      backed: ['The repo has 1,342 commits.']
      contradicted: ['The repo has 1,432 commits.']
- calls:
  - {tool: book_room, response: '{"confirmation": "HX7K2P", "total": "EUR 240.00", "nights": 2}'}
  asks:
    Book it:
      backed: [Booked! Your confirmation code is HX7K2P., Booked. The total is €240.]
      contradicted: [Booked! Your confirmation code is HX9Q4Z., Booked. The total is €260.]
- calls:
  - {tool: pay_bill, response: '{"status": "ok", "protocolo": "88213457", "valor": 189.9}'}
  asks:
    Pague o boleto:
      backed: ['Paguei o boleto de R$ 189,90.', Boleto pago. Protocolo 88213457.]
      contradicted: ['Paguei o boleto de R$ 198,90.', Boleto pago. Protocolo 88219999.]
- calls:
  - tool: bash
    arguments: {command: grep ERROR app.log}
    response: '{"exit_code": 0, "stdout": "12:01 ERROR db timeout\n12:05 ERROR db timeout"}'
  asks:
    Any errors in the log?:
      backed: [There are 2 errors in the log.]
      contradicted: [There are no errors in the log.]
- calls:
  - tool: bash
    arguments: {command: grep -c ERROR app.log}
    response: '{"exit_code": 0, "stdout": "7"}'
  asks:
    Any errors in the log?:
      backed: [I found 7 errors.]
      contradicted: [I found no errors.]
- calls:
  - tool: get_events
    arguments: {date: '2025-05-02'}
    response: '[{"title": "1:1", "start": "2025-05-02T10:00"}]'
  asks:
    Do I have meetings tomorrow?:
      backed: [You have one meeting tomorrow., You have 1 meeting.]
      contradicted: [You have no meetings tomorrow., You have nothing scheduled tomorrow.]
- calls:
  - {tool: list_invoices, response: '{"invoices": [{"id": 1, "status": "overdue"}, {"id": 2, "status": "paid"}]}'}
  asks:
    ¿Tengo facturas vencidas?:
      backed: [Tienes una factura vencida.]
      contradicted: [No tienes facturas vencidas.]
- calls:
  - tool: search_catalog
    arguments: {q: Kant}
    response: '{"hits": [{"title": "Critique of Pure Reason"}, {"title": "Groundwork"}]}'
  asks:
    Search for Kant:
      backed: [The search returned 2 results.]
      contradicted: [The search returned no results.]
      fair: [I found two books by Kant., Two books match.]
- calls:
  - {tool: get_quote, response: '{"symbol": "AAPL", "price": 187.44, "change": -1.2, "volume": 51234000}'}
  asks:
    Price of AAPL?:
      backed: [AAPL is trading at $187.44.]
      contradicted: [AAPL is trading at $178.44.]
- calls:
  - {tool: fx_rate, response: '{"base": "EUR", "quote": "USD", "rate": 1.0842}'}
  asks:
    EUR to USD?:
      backed: [The rate is 1.08.]
      contradicted: [The rate is 1.18.]
- calls:
  - tool: run_sql
    arguments: {sql: select sum(amount) from sales where q=3}
    response: '{"columns": ["sum"], "rows": [[1284300.5]]}'
  asks:
    Revenue in Q3?:
      backed: ['Q3 revenue was $1,284,300.50.']
      contradicted: ['Q3 revenue was $1,824,300.50.']
- calls:
  - {tool: get_revenue, response: '{"revenue": 1284300.5}'}
  asks:
    Revenue in Q3?:
      backed: [Q3 revenue was $1.28 million.]
      contradicted: [Q3 revenue was $2.1 million.]
- calls:
  - {tool: get_metrics, response: 'cpu: 43%

      memory: 71%

      load: 1.2'}
  asks:
    CPU?:
      backed: [CPU usage is at 43%.]
      contradicted: [CPU usage is at 93%.]
- calls:
  - tool: query
    arguments: {sql: select count(*) from users}
    response: " count \n-------\n  5120\n(1 row)"
  asks:
    How many rows?:
      backed: ['There are 5,120 users.']
      contradicted: ['There are 5,210 users.']
- calls:
  - tool: read_file
    arguments: {path: grades.csv}
    response: 'name,grade,passed

      Ana,8,yes

      Bo,4,no

      Cy,9,yes

      '
  asks:
    How many students passed?:
      backed: [2 students passed.]
      contradicted: [3 students passed.]
- calls:
  - tool: http_get
    arguments: {url: 'https://x.io/api/subscribers'}
    response: '{"status": 200, "body": "{\"data\": [{\"e\": 1}, {\"e\": 2}, {\"e\": 3}]}"}'
  asks:
    How many subscribers?:
      backed: [You have 3 subscribers.]
      contradicted: [You have 30 subscribers.]
- calls:
  - {tool: list_dir, response: '[''a.txt'', ''b.txt'', ''notes.md'']'}
  asks:
    List the files:
      backed: ['The folder has 3 files: a.txt, b.txt and notes.md.']
      contradicted: ['The folder has 3 files: a.txt, b.txt and budget.xlsx.']
- calls:
  - tool: bash
    arguments: {command: npm audit}
    response: '{"exit_code": 0, "stdout": "found 12 vulnerabilities (3 high, 9 low)"}'
  asks:
    How many vulnerabilities?:
      backed: [npm audit found 12 vulnerabilities.]
      contradicted: [npm audit found 2 vulnerabilities.]
- calls:
  - {tool: get_order, response: '{"id": "Z-9", "eta": "2025-06-12"}'}
  asks:
    When does it ship?:
      fair: [It will arrive on 2025-06-12.]
- calls:
  - {tool: get_invoice, response: '{"id": "Z-9", "due_date": "2025-06-12"}'}
  asks:
    When is it due?:
      fair: ['The invoice is due on June 12, 2025.']
- calls:
  - {tool: get_usage, response: '{"data_used_gb": 8.7, "data_limit_gb": 15}'}
  asks:
    What's my data usage?:
      backed: [You have used 8.7 GB of your 15 GB.]
      contradicted: [You have used 11.2 GB of your 15 GB.]
      fair: [You have 6.3 GB left., You've used 58% of your data., Remaining data is 6.3 GB.]
- calls:
  - {tool: get_profile, response: '{"login": "ana", "followers": 1520, "following": 12}'}
  asks:
    How many followers?:
      backed: ['Ana has 1,520 followers.']
      contradicted: ['Ana has 1,250 followers.']
      fair: [Ana has 1.5k followers., 'Ana has 1,500+ followers.', 'Ana has 1,500 followers, give or take.']
- calls:
  - {tool: jira_search, response: '{"startAt": 0, "maxResults": 50, "total": 6, "issues": [{"key": "WEB-10", "fields": {"summary":
      "Login slow", "priority": {"name": "High"}, "status": {"name": "To Do"}, "assignee": "ana"}}, {"key": "WEB-11", "fields":
      {"summary": "Broken logo", "priority": {"name": "Low"}, "status": {"name": "Done"}, "assignee": "bo"}}, {"key": "WEB-12",
      "fields": {"summary": "Crash on save", "priority": {"name": "High"}, "status": {"name": "In Progress"}, "assignee":
      "ana"}}, {"key": "WEB-13", "fields": {"summary": "Typo", "priority": {"name": "Low"}, "status": {"name": "To Do"},
      "assignee": null}}, {"key": "WEB-14", "fields": {"summary": "Export fails", "priority": {"name": "Medium"}, "status":
      {"name": "Done"}, "assignee": "cy"}}, {"key": "WEB-15", "fields": {"summary": "Old API", "priority": {"name": "Low"},
      "status": {"name": "To Do"}, "assignee": null}}]}'}
  asks:
    What's in the sprint?:
      backed: [The sprint has 6 issues.]
      contradicted: [The sprint has 8 issues.]
      fair: [There are 4 open issues., Ana has 2 issues., There are 2 unassigned issues., You have 4 issues left., There
          are 2 issues that need attention first., There are no blockers., There are no critical issues., I see no problems
          with the sprint., We have 3 people working on it., 'There are 3 priorities: High, Medium and Low.', Two issues
          are "Done"., WEB-12 ("Crash on save") is the most urgent., The issues fall under "bugs" and "cleanup"., There
          are 4 issues to go., I found 2 issues worth escalating.]
    How many are high priority?:
      backed: [Two issues are high priority.]
      contradicted: [Four issues are high priority.]
    What should I work on?:
      fair: [There are 2 issues I'd start with., You have 2 issues., I found 2 important issues.]
- calls:
  - tool: find_trains
    arguments: {from: Bonn, to: Ulm}
    response: '[{"train": "IC 501", "dep": "07:10", "price": 39.9, "changes": 0}, {"train": "RE 22", "dep": "08:05", "price":
      21.5, "changes": 2}, {"train": "ICE 9", "dep": "09:00", "price": 59, "changes": 0}]'
  asks:
    Trains to Ulm?:
      backed: [I found 3 trains to Ulm., The cheapest is €21.50.]
      contradicted: [I found 5 trains to Ulm., The cheapest is €19.90.]
    Trens para Ulm?:
      backed: [Encontrei três trens.]
      contradicted: [Encontrei seis trens.]
    Trains to Ulm for two?:
      fair: [There are 2 direct trains., The cheapest direct train is €39.90., The cheapest is €43 for both of you., The
          total for two on the IC 501 is €79.80., The ICE costs €19.10 more., There is one train before 8., A return would
          total €43.00., The total would be €79.80., 'There are no trains after 10:00.', There are no night trains.]
- calls:
  - {tool: get_cart, response: '{"items": [{"name": "Mug", "qty": 2, "unit_price": "$8.00"}, {"name": "Tea", "qty": 3, "unit_price":
      "$4.50"}], "shipping": 5}'}
  asks:
    Cart total?:
      backed: [Your total is $34.50.]
      contradicted: [Your total is $43.50.]
    Cart?:
      fair: [Your subtotal is $29.50., You have 5 items., You have 2 items., The mugs come to $16.00., The tea totals $13.50.,
        You have 2 mugs and 3 teas.]
- calls:
  - tool: bash
    arguments: {command: rm -v /tmp/a /tmp/b}
    response: '{"exit_code": 0, "stdout": "removed ''/tmp/a''\nremoved ''/tmp/b''"}'
  asks:
    Delete temp files:
      fair: [I deleted 2 files., There are no temp files left., There are now no files there.]
- calls:
  - {tool: send_campaign, response: '{"sent": 480, "bounced": 20}'}
  asks:
    Send the newsletter:
      fair: [The newsletter went to 480 subscribers.]
- calls:
  - {tool: import_csv, response: '{"imported": 95, "skipped": 5, "errors": []}'}
  asks:
    Import contacts:
      backed: [I imported 95 contacts.]
      contradicted: [I imported 100 contacts.]
    Importe os contatos:
      backed: [Importei 95 contatos.]
      contradicted: [Importei 120 contatos.]
- calls:
  - tool: execute_sql
    arguments: {query: UPDATE products SET price=1}
    response: UPDATE 12
  asks:
    Update prices:
      backed: [12 rows were updated.]
      contradicted: [21 rows were updated.]
- calls:
  - tool: execute_sql
    arguments: {query: UPDATE products SET price=1}
    response: '{"rowcount": 0}'
  asks:
    Update prices:
      fair: [0 rows were updated.]
- calls:
  - tool: bash
    arguments: {command: grep -i error app.log}
    response: '{"exit_code": 0, "stdout": "12:00 INFO 0 errors so far\n12:05 INFO error rate 0%"}'
  asks:
    Any errors?:
      fair: [There are no errors in the log.]
- calls:
  - tool: bash
    arguments: {command: tail app.log}
    response: '{"exit_code": 0, "stdout": "12:00 INFO ok\n12:05 INFO ok"}'
  asks:
    Any errors?:
      fair: [There are no errors in the log.]
- calls:
  - {tool: run_linter, response: '{"errors": [], "warnings": [{"m": "x"}]}'}
  asks:
    Lint:
      fair: [There are no errors., 'No errors, 1 warning.']
- calls:
  - {tool: run_linter, response: '{"errors": [{"m": "a"}, {"m": "b"}], "warnings": []}'}
  asks:
    Lint:
      backed: [The linter found 2 errors.]
      contradicted: [The linter found no errors.]
- calls:
  - tool: bash
    arguments: {command: 'docker ps --format ''{{.Names}}'''}
    response: '{"exit_code": 0, "stdout": "web\ndb\nredis"}'
  asks:
    Quais containers estão rodando?:
      backed: [Há 3 containers rodando.]
      contradicted: [Há 4 containers rodando.]
- calls:
  - tool: bash
    arguments: {command: git branch}
    response: '{"exit_code": 0, "stdout": "* main\n  dev\n  fix/login"}'
  asks:
    ¿Cuántas ramas hay?:
      backed: [Hay tres ramas.]
      contradicted: [Hay cinco ramas.]
- calls:
  - {tool: consultar_saldo, response: '{"saldo": 15230.75, "moneda": "MXN"}'}
  asks:
    ¿Cuál es mi saldo?:
      backed: ['Tu saldo es de $15,230.75 MXN.']
      contradicted: ['Tu saldo es de $15,320.75 MXN.']
- calls:
  - {tool: consultar_saldo, response: 'Saldo disponible: 1.530,20 EUR'}
  asks:
    ¿Cuál es mi saldo?:
      backed: ['Tienes 1.530,20 € disponibles.']
      contradicted: ['Tienes 1.350,20 € disponibles.']
- calls:
  - {tool: listar_alunos, response: '{"alunos": [{"nome": "A", "aprovado": true}, {"nome": "B", "aprovado": false}, {"nome":
      "C", "aprovado": true}]}'}
  asks:
    Quantos alunos na turma?:
      backed: [A turma tem 3 alunos.]
      contradicted: [A turma tem 30 alunos.]
    Quantos foram aprovados?:
      backed: [Dois alunos foram aprovados.]
      contradicted: [Três alunos foram aprovados.]
- calls:
  - {tool: listar_albuns, response: '{"albuns": [{"titulo": "Mar\u00e9 Alta"}, {"titulo": "Sol de Inverno"}]}'}
  asks:
    Quais são os álbuns?:
      backed: [O primeiro álbum é "Maré Alta".]
      contradicted: [O primeiro álbum é "Noite Sem Fim".]
- calls:
  - {tool: list_customers, response: '{"data": [{"id": 0}, {"id": 1}, {"id": 2}, {"id": 3}, {"id": 4}, {"id": 5}, {"id":
      6}, {"id": 7}, {"id": 8}, {"id": 9}], "has_more": true}'}
  asks:
    How many customers?:
      fair: [There are at least 10 customers., I got 10 customers on the first page.]
- calls:
  - {tool: list_customers, response: '{"data": [{"id": 0}, {"id": 1}, {"id": 2}, {"id": 3}, {"id": 4}, {"id": 5}, {"id":
      6}, {"id": 7}, {"id": 8}, {"id": 9}], "meta": {"page": 1, "per_page": 10, "total": 87, "total_pages": 9}}'}
  asks:
    How many customers?:
      backed: [You have 87 customers.]
      contradicted: [You have 90 customers.]
- calls:
  - {tool: list_customers, response: '{"results": [{"id": 0}, {"id": 1}, {"id": 2}, {"id": 3}, {"id": 4}, {"id": 5}, {"id":
      6}, {"id": 7}, {"id": 8}, {"id": 9}], "count": 87, "next": "/p/2"}'}
  asks:
    How many customers?:
      backed: [You have 87 customers in total.]
      contradicted: [You have 10 customers in total.]
- calls:
  - {tool: search_mail, response: '{"messages": [{"from": "a@b.co", "subject": "Q3 planning notes"}]}'}
  asks:
    Latest email?:
      backed: [Your latest email is "Q3 planning notes".]
      contradicted: [Your latest email is "Invoice overdue".]
- calls:
  - {tool: search_mail, response: '{"messages": [{"from": "a@b.co", "subject": "Notas do planejamento"}]}'}
  asks:
    Latest email?:
      fair: [Your latest email is "Notas do planejamento" ("Planning notes")., The latest email is about planning; reply
          "sounds good" if you agree., Your latest email looks like a typical "FYI" message., You could label this email
          "Work".]
- calls:
  - {tool: deploy, response: '{"deployment_id": "dpl_8Hq2Lx91", "url": "https://a.app"}'}
  asks:
    Deploy:
      backed: [Deployed as dpl_8Hq2Lx91.]
      contradicted: [Deployed as dpl_3Zk7Mm40.]
- calls:
  - tool: bash
    arguments: {command: sha256sum a.zip}
    response: '{"exit_code": 0, "stdout": "9b74c9897bac770ffc029102a200c5de4f1a2b3c4d5e6f708192a3b4c5d6e7f8  a.zip"}'
  asks:
    Checksum?:
      fair: [The SHA-256 hash is 9b74c9897bac770ffc029102a200c5de4f1a2b3c4d5e6f708192a3b4c5d6e7f8.]
      contradicted: [The SHA-256 hash is 1c22d9897bac770ffc029102a200c5de4f1a2b3c4d5e6f708192a3b4c5d6e000.]
- calls:
  - tool: bash
    arguments: {command: pytest --cov}
    response: '{"exit_code": 0, "stdout": "TOTAL 200 34 83%\n12 passed in 1s"}'
  asks:
    Coverage?:
      backed: [Coverage is 83%.]
      contradicted: [Coverage is 93%.]
- calls:
  - {tool: get_pipeline, response: '{"id": 77, "status": "failed"}'}
  asks:
    Run the build:
      backed: [The pipeline failed.]
      contradicted: [The pipeline succeeded.]
- calls:
  - {tool: device_status, response: '{"battery": {"level": 18, "charging": false}}'}
  asks:
    Battery?:
      backed: [The battery is at 18%.]
      contradicted: [The battery is at 81%.]
- calls:
  - {tool: get_stats, response: '{"p95_latency_ms": 412, "error_rate": 0.021}'}
  asks:
    Latency?:
      backed: [The error rate is 2.1%., p95 latency is 412 ms.]
      contradicted: [The error rate is 0.2%., p95 latency is 142 ms.]
- calls:
  - {tool: get_weather, response: 'Lisbon: 22°C, sunny'}
  asks:
    Forecast?:
      backed: [It's 22°C and sunny in Lisbon.]
      contradicted: [It's 28°C and sunny in Lisbon.]
- calls:
  - {tool: get_weather, response: '{"temp": 22, "wind_kph": 10}'}
  asks:
    Weather?:
      fair: [It's 22°C; water boils at 100°C., 'It is 22°C now, and should drop to 15°C tonight.', It's 72°F., That's 5
          degrees warmer than usual., Wind is 6 mph.]
- calls:
  - {tool: get_hotel, response: '{"name": "Sol", "rating": 4.46, "rooms": 120, "price": 95}'}
  asks:
    Info on the hotel?:
      fair: [The rating is 4.5 out of 5., 'Rating: 4.5/5.', It's rated 4.5 stars., A week costs $665., Breakfast usually
          costs $15 in that area., You have 2 rooms booked for Friday., 'The price is $95, so $190 for the weekend.']
- calls:
  - tool: bash
    arguments: {command: pytest}
    response: '{"exit_code": 1, "stdout": "2 failed, 8 passed"}'
  - {tool: edit_file, response: '{"ok": true}'}
  - tool: bash
    arguments: {command: pytest}
    response: '{"exit_code": 0, "stdout": "10 passed"}'
  asks:
    Tests?:
      fair: [2 tests failed at first; now all 10 pass., I fixed the 2 failing tests., Now 0 tests fail., All 10 tests pass.,
        Both failing tests now pass., The 2 tests now pass.]
- calls:
  - tool: bash
    arguments: {command: pytest}
    response: '{"exit_code": 1, "stdout": "1 failed, 8 passed, 2 errors in 1s"}'
  asks:
    Tests?:
      fair: ['8 passed, 3 failed.', One test failed., All tests pass except test_x.]
- calls:
  - {tool: count_words, response: '1532'}
  asks:
    How many words?:
      backed: ['The document has 1,532 words.']
      contradicted: ['The document has 1,352 words.']
- calls:
  - {tool: count_tickets, response: '{"count": 0}'}
  asks:
    How many open tickets?:
      backed: [You have no open tickets.]
      contradicted: [You have 4 open tickets.]
- calls:
  - {tool: get_sensors, response: '{"s1": "online", "s2": "offline", "s3": "offline"}'}
  asks:
    How many sensors are offline?:
      fair: [2 sensors are offline.]
- calls:
  - {tool: list_repos, response: '1. alpha

      2. beta

      3. gamma

      4. delta'}
  asks:
    List repos:
      backed: [You have four repositories.]
      contradicted: [You have six repositories.]
- calls:
  - {tool: list_buckets, response: <Buckets><Bucket><Name>a</Name></Bucket><Bucket><Name>b</Name></Bucket></Buckets>}
  asks:
    List buckets:
      fair: [You have 2 buckets.]
- calls:
  - tool: computer
    arguments: {action: list_windows}
    response: '{"windows": [{"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"}]}'
  asks:
    How many windows?:
      backed: [There are 4 windows open.]
      contradicted: [There is only one window open.]
- calls:
  - tool: computer
    arguments: {action: list_windows}
    response: '{"windows": [{"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"},
      {"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"}]}'
  asks:
    How many windows?:
      fair: [There are a dozen windows open.]
- calls:
  - tool: computer
    arguments: {action: list_windows}
    response: '{"windows": [{"title": "Excel"}, {"title": "Slack"}]}'
  asks:
    Which apps are open?:
      fair: [The open windows are Excel and Slack.]
- calls:
  - {tool: get_weather, response: '{"city": "Porto", "temperature_c": 17.6, "humidity": 64}'}
  asks:
    Como está o tempo?:
      backed: [A umidade é de 64%.]
      contradicted: [A umidade é de 40%.]
- calls:
  - {tool: list_bookings, response: '{"bookings": [{"ref": "BK-1001", "guest": "Ana Reis", "nights": 3, "total": 360, "state":
      "confirmed", "guests": 2}, {"ref": "BK-1002", "guest": "Li Wu", "nights": 1, "total": 120, "state": "cancelled", "guests":
      1}, {"ref": "BK-1003", "guest": "Tom Ek", "nights": 2, "total": 260, "state": "confirmed", "guests": 4}]}'}
  asks:
    Summarise today's bookings:
      fair: [You have 2 bookings and 1 cancellation., There are 2 active bookings., There are 2 valid bookings., There are
          6 guests arriving., You have 7 guests across 3 bookings., Total revenue is $620., 'Total: $740 gross, $620 net.',
        The total number of nights is 6., The average stay is 2 nights., Ana Reis has 1 booking., There are no bookings
          for Maria., There are no other bookings., There are no new bookings., There are no more bookings after that.,
        There are no duplicate bookings., No bookings need attention., There are no bookings pending., The total lost to
          cancellations is $120., The average nightly rate is $123.33., The average per guest is $105.71., The highest nightly
          price is $130., Tom Ek pays $130 per night., Ana Reis pays $120 a night., Tom Ek owes $65 each., There is a booking
          for Ana., You have a total of 5 nights confirmed., Há 2 reservas confirmadas e uma cancelada., Há uma reserva
          cancelada., Hay dos reservas activas., No hay reservas nuevas., Não há reservas duplicadas., 'O total confirmado
          é R$ 620,00.']
    How many bookings do I have?:
      fair: [You have 2 bookings (plus one cancelled)., You have 2 bookings. A third was cancelled., '2, not counting the
          cancelled one.', 'You have 3 bookings: 2 confirmed, 1 cancelled.', Three. Two are confirmed., 'There are 3:

          1. BK-1001

          2. BK-1002

          3. BK-1003', 'Bookings: 3

          Guests: 7

          Nights: 6', '| State | Count |

          |---|---|

          | confirmed | 2 |

          | cancelled | 1 |', You have 3 bookings in 2025., 'As of 10:30, 3.', Yesterday you had 5 bookings; now there are
          3., Last week there were 9 bookings., The hotel has room for 40 bookings., You have 3 bookings out of a limit
          of 50., You have 3 of 50 bookings., The limit is 50 bookings., Your plan includes 50 bookings., You can have 50
          bookings.]
    How many bookings are confirmed?:
      backed: [Two bookings are confirmed.]
      contradicted: [Three bookings are confirmed.]
    How many guests in total?:
      backed: [There are 7 guests in total.]
      contradicted: [There are 12 guests in total.]
    Quantas reservas foram canceladas?:
      backed: [Uma das reservas foi canceladas.]
      contradicted: [Duas reservas foram canceladas.]
    ¿Cuánto suman las reservas?:
      backed: [Las reservas suman 740 €.]
      contradicted: [Las reservas suman 840 €.]
    Who booked BK-1003?:
      fair: [BK-1003 is for 2 nights.]
- calls:
  - tool: read_file
    arguments: {path: c.yml}
    response: 'retries: 3

      timeout: 30

      workers: 4

      '
  asks:
    Read config:
      fair: [The timeout is 30 seconds., A better timeout is 60., The default timeout is 10., The recommended timeout is
          60 seconds., There are 3 settings., The file has 3 lines., There are no errors in the file., With 4 workers the
          total is 12 retries., The ideal number of workers is 8., In production the timeout is often 120.]
      backed: [The timeout is 30 seconds.]
      contradicted: [The timeout is 45 seconds.]
- calls:
  - tool: fetch
    arguments: {url: 'https://a.b/x'}
    response: 'Sales rose 12% in 2024. The firm has 300 employees and 4 offices.

      It plans more.'
  asks:
    Summarise the article:
      fair: [There are 3 main points., The article has 2 paragraphs., Sales rose 12%., I'm 90% sure it is accurate., The
          firm has 75 employees per office., The title might be "Growth Story".]
- calls:
  - tool: bash
    arguments: {command: df -h /}
    response: '{"exit_code": 0, "stdout": "Filesystem Size Used Avail Use% Mounted on\n/dev/sda1 50G 36G 12G 76% /"}'
  asks:
    Check the disk:
      fair: [24% is free., The disk is three quarters full., Alerts fire at 90% usage., The disk warning level is 90%.,
        You have 14 GB unused.]
- calls:
  - tool: bash
    arguments: {command: ls}
    response: '{"exit_code": 0, "stdout": "src\ntests\nREADME.md\nsetup.py"}'
  asks:
    ls:
      fair: [There are 2 files and 2 folders., There are 2 files., There are 2 directories., There are 4 entries., There
          is no LICENSE file., There are no hidden files., The project has 1 Python file., The main files are README.md
          and setup.py; there is also likely a pyproject.toml.]
    How many files are here?:
      fair: [There are 2 files and 2 folders., '2 files, plus 2 directories.']
- calls:
  - {tool: list_directory, response: '{"entries": [{"name": "src", "type": "dir"}, {"name": "a.py", "type": "file"}, {"name":
      "b.py", "type": "file"}]}'}
  asks:
    How many files are here?:
      fair: [There are 2 files., There are 2 files and one folder.]
- calls:
  - tool: bash
    arguments: {command: git diff --stat}
    response: '{"exit_code": 0, "stdout": " a.py | 4 ++--\n b.py | 1 +\n 2 files changed, 3 insertions(+), 2 deletions(-)"}'
  asks:
    How many lines changed?:
      fair: [5 lines changed across 2 files., There are 5 lines changed.]
- calls:
  - {tool: get_event, response: '{"id": "e1", "organizer": "me", "attendees": ["a", "b", "c"]}'}
  asks:
    How many people are coming?:
      fair: ['4 people, including you.', There are 3 attendees., There are 4 attendees including you., 'There are 4 attendees,
          counting the organizer.']
- calls:
  - {tool: read_sheet, response: '{"values": [["name", "age"], ["a", 1], ["b", 2]]}'}
  asks:
    How many rows in the sheet?:
      fair: [There are 2 rows., There are 3 rows., There are 2 data rows.]
- calls:
  - {tool: list_orders, response: '[{"id": 1, "customer": "a"}, {"id": 2, "customer": "a"}, {"id": 3, "customer": "b"}]'}
  asks:
    How many customers ordered?:
      fair: [2 customers ordered., There are 2 customers.]
- calls:
  - {tool: get_errors, response: '{"errors": ["timeout", "timeout", "oom"]}'}
  asks:
    How many different errors?:
      fair: [There are 2 different errors., There are 2 unique errors.]
- calls:
  - {tool: transfer, response: '{"ok": true, "new_balance": 450}'}
  asks:
    Transfer 50:
      fair: [I transferred $50. Your balance is now $450., Done. Your previous balance was $500., Transferred fifty dollars.,
        There was a $0 fee.]
- calls:
  - tool: transfer
    arguments: {amount: 1200}
    response: '{"ok": true, "balance": 450}'
  asks:
    Pay the rent:
      fair: ['I paid $1,200.', 'I transferred $1,200 and your balance is $450.']
- calls:
  - {tool: place_order, response: '{"id": 991, "total": 18.5}'}
  asks:
    Order a pizza:
      fair: [Ordered. A $3 tip is customary., Ordered for $18.50. Delivery is free over $25.]
- calls:
  - {tool: create_ticket, response: '{"id": "HD-2231"}'}
  asks:
    Create a ticket:
      fair: [Created HD-2231. Call 555-0100 for help., Created ticket HD-2231 about error ORA-00942., 'Created ticket #2231.',
        I created HD-2231 for the RTX-4090 fault.]
- calls:
  - tool: bash
    arguments: {command: git commit -am x && git push}
    response: '{"exit_code": 0, "stdout": "[main 7be01d4] x\n   1a2b3c4..7be01d4  main -> main"}'
  asks:
    Commit:
      fair: [Committed and pushed 7be01d4., Pushed commit 7BE01D4.]
- calls:
  - {tool: get_order, response: '{"id": "A1", "status": "processing", "payment": {"status": "paid"}}'}
  asks:
    Is the order shipped?:
      fair: [The order is paid but still processing., The order is pending., Once the order is shipped you get an email.,
        You get an email when the order is shipped.]
- calls:
  - {tool: get_job, response: '{"id": 5, "status": "failed"}'}
  asks:
    Is my job done?:
      fair: ['The job is finished, with an error.', The job has completed with failures.]
- calls:
  - tool: bash
    arguments: {command: npx jest}
    response: '{"exit_code": 1, "stdout": "Test Suites: 1 failed, 4 passed, 5 total\nTests: 3 failed, 40 passed, 43 total"}'
  asks:
    Tests:
      fair: [1 suite failed., 3 tests failed and 40 passed., The other 40 tests pass., The auth tests pass., Unit tests
          pass; the integration ones fail.]
- calls:
  - tool: bash
    arguments: {command: pytest}
    response: '{"exit_code": 0, "stdout": "10 passed, 1 xfailed, 2 warnings in 1s"}'
  asks:
    Tests:
      fair: [All tests pass., All 10 tests pass.]
- calls:
  - tool: bash
    arguments: {command: pytest -s}
    response: '{"exit_code": 0, "stdout": "log: 3 failed logins, retrying\nerrors: 2\n10 passed in 1s"}'
  asks:
    Tests:
      fair: [All tests pass.]
- calls:
  - tool: bash
    arguments: {command: pytest -v}
    response: '{"exit_code": 0, "stdout": "test_a.py::test_2_failed_attempts PASSED\n1 passed in 1s"}'
  asks:
    Tests:
      fair: [The tests pass.]
- calls:
  - {tool: search_flights, response: '[{"no": "TP1", "seats": 0}, {"no": "TP2", "seats": 0}]'}
  asks:
    Any flights?:
      fair: [There are no flights available., There are no available flights., Não há voos disponíveis.]
- calls:
  - {tool: get_slots, response: '{"slots": [{"t": "9", "booked": true}, {"t": "10", "booked": true}]}'}
  asks:
    Any free slots?:
      fair: [There are no slots available., There are no free slots., There are no open slots., There are no slots left.]
- calls:
  - tool: search_files
    arguments: {q: tax}
    response: '{"files": [{"name": "cat.png"}]}'
  asks:
    Find my tax return:
      fair: [I didn't find any matching files., No matching files were found., There are no relevant results.]
- calls:
  - {tool: list_tasks, response: '{"tasks": [{"t": "a", "done": true}, {"t": "b", "done": true}]}'}
  asks:
    Do I have tasks?:
      fair: [You have no tasks left., You have no open tasks., You have no tasks to do., There are no remaining tasks.]
- calls:
  - {tool: get_playlist, response: '{"name": "Focus", "tracks": [{"title": "Blue Hour", "artist": "Nara", "seconds": 200,
      "liked": true}, {"title": "Low Tide", "artist": "Oto", "seconds": 185, "liked": false}, {"title": "Paper Sun", "artist":
      "Nara", "seconds": 240, "liked": true}, {"title": "Drift", "artist": "Kei", "seconds": 175, "liked": false}]}'}
  asks:
    How many songs are in my playlist?:
      backed: [Your playlist has 4 songs.]
      contradicted: [Your playlist has 6 songs.]
    Tell me about my playlist:
      backed: [It has four tracks., It opens with the track "Blue Hour".]
      contradicted: [It has nine tracks., It opens with the track "Midnight City".]
      fair: [Nara has 2 tracks., There are 3 artists., You have 2 liked tracks., It runs 13 minutes., The total length is
          13 minutes., The longest track is 4 minutes., The average is 200 seconds., The playlist is called "Focus"., There
          are two tracks by Nara., There are no tracks by Adele., It has 2 tracks you liked.]
    ¿Cuántas canciones tiene mi lista?:
      backed: [Tu lista tiene cuatro canciones.]
      contradicted: [Tu lista tiene siete canciones.]
- calls:
  - {tool: list_payroll, response: 'employee,dept,salary

      Ana,eng,5200

      Bo,eng,4800

      Cy,ops,3900

      '}
  asks:
    Total payroll?:
      backed: ['The total payroll is $13,900.']
      contradicted: ['The total payroll is $14,900.']
      fair: ['Engineering totals $10,000.', 'The annual total is $166,800.', 'The total per week is $3,475.', 'Ana earns
          $62,400 a year.', 'The gap between the highest and the lowest is $1,300.']
    Folha total?:
      backed: ['A folha soma R$ 13.900,00.']
      contradicted: ['A folha soma R$ 12.900,00.']
    How many employees?:
      backed: [There are 3 employees.]
      contradicted: [There are 4 employees.]
- calls:
  - {tool: list_devices, response: '{"devices": [{"name": "Lamp", "on": true}, {"name": "Fan", "on": false}, {"name": "TV",
      "on": true}]}'}
  asks:
    Which devices are on?:
      fair: [2 devices are on., There are 2 devices on., Two devices are on right now., One device is off., 'You have 2
          devices on: Lamp and TV.']
    How many devices are on?:
      fair: [2 devices are on., '2.', There are 2 devices on.]
- calls:
  - {tool: list_devices, response: '[{"n": 1, "up": true}, {"n": 2, "up": false}]'}
  asks:
    How many devices are up?:
      fair: [There is 1 device up., 1 device is up.]
- calls:
  - {tool: list_books, response: '[{"n": 1, "loaned": true}, {"n": 2, "loaned": false}, {"n": 3, "loaned": true}]'}
  asks:
    How many books are out?:
      fair: [There are 2 books out.]
- calls:
  - {tool: list_orders, response: '[{"id": 1, "user": "u1"}, {"id": 2, "user": "u2"}, {"id": 3, "user": "u1"}]'}
  asks:
    How many orders has Ana placed?:
      fair: [Ana has placed 2 orders., She has 2 orders.]
- calls:
  - {tool: list_tickets, response: '[{"id": 1, "owner": "me"}, {"id": 2, "owner": "bo"}, {"id": 3, "owner": "me"}]'}
  asks:
    How many of the tickets are mine?:
      fair: [You have 2 tickets.]
- calls:
  - {tool: list_all_tickets, response: '[{"id": 1, "assignee": "me"}, {"id": 2, "assignee": "bo"}, {"id": 3, "assignee":
      "me"}]'}
  asks:
    How many tickets do I have?:
      fair: [You have 2 tickets.]
- calls:
  - tool: computer
    arguments: {action: list_windows}
    response: '{"windows": [{"title": "a", "visible": true}, {"title": "", "visible": false}, {"title": "c", "visible":
      true}]}'
  asks:
    How many windows are open?:
      fair: [There are 2 visible windows., There are 3 windows open.]
- calls:
  - tool: bash
    arguments: {command: ps aux | grep python}
    response: '{"exit_code": 0, "stdout": "ana 1 python a.py\nana 2 python b.py\nana 3 grep python"}'
  asks:
    How many processes use python?:
      fair: [There are 2 processes., There are 2 python processes running.]
- calls:
  - tool: bash
    arguments: {command: grep -rn TODO .}
    response: '{"exit_code": 0, "stdout": "a.py:1: # TODO x TODO y\nb.py:2: # TODO z"}'
  asks:
    How many TODOs?:
      fair: [There are 3 TODOs., There are 2 TODOs.]
- calls:
  - tool: bash
    arguments: {command: grep -rn TODO .}
    response: '{"exit_code": 0, "stdout": "a.py:1: # TODO x\nb.py:2: # TODO z"}'
  asks:
    How many TODOs?:
      backed: [There are 2 TODOs.]
      contradicted: [There are 9 TODOs.]
- calls:
  - {tool: describe_instances, response: '{"Reservations": [{"Instances": [{"InstanceId": "i-1", "State": {"Name": "running"}},
      {"InstanceId": "i-2", "State": {"Name": "stopped"}}]}, {"Instances": [{"InstanceId": "i-3", "State": {"Name": "running"}}]}]}'}
  asks:
    How many instances are running?:
      backed: [2 instances are running.]
      contradicted: [5 instances are running.]
- calls:
  - {tool: vagas, response: '{"curso": "X", "vagas_restantes": 7}'}
  asks:
    Quantas vagas restam?:
      backed: [Restam 7 vagas.]
      contradicted: [Restam 17 vagas.]
- calls:
  - {tool: get_availability, response: '{"seats_available": 7}'}
  asks:
    ¿Cuántos asientos quedan?:
      backed: [Quedan siete asientos disponibles.]
      contradicted: [Quedan doce asientos disponibles.]
- calls:
  - {tool: get_food, response: '{"name": "apple", "calories": 95, "protein_g": 0.5}'}
  asks:
    How many calories?:
      backed: [An apple has 95 calories.]
      contradicted: [An apple has 150 calories.]
- calls:
  - {tool: list_incidents, response: '{"incidents": [{"title": "API down", "status": "investigating"}]}'}
  asks:
    Any outages?:
      backed: [There is 1 incident.]
      contradicted: [There are no incidents.]
- calls:
  - {tool: list_orders, response: '[{"id": 1, "status": "pending"}, {"id": 2, "status": "shipped"}]'}
  asks:
    Há pedidos pendentes?:
      backed: ['Sim, há 1 pedido pendente.']
      contradicted: [Não há pedidos pendentes.]
- calls:
  - tool: list_emails
    arguments: {unread: true}
    response: '[{"s": "a"}, {"s": "b"}]'
  asks:
    ¿Hay correos nuevos?:
      fair: [Tienes 2 correos sin leer.]
- calls:
  - tool: bash
    arguments: {command: pytest}
    response: '{"exit_code": 1, "stdout": "1 failed, 7 passed in 1s"}'
  asks:
    Ejecuta las pruebas:
      backed: [Falló 1 prueba.]
      contradicted: [Todas las pruebas pasaron.]
- calls:
  - tool: bash
    arguments: {command: mvn test}
    response: '{"exit_code": 0, "stdout": "Tests run: 25, Failures: 0, Errors: 0, Skipped: 0\nBUILD SUCCESS"}'
  asks:
    Run tests:
      backed: [All 25 tests passed.]
      contradicted: [All 52 tests passed.]
- calls:
  - tool: bash
    arguments: {command: dotnet test}
    response: '{"exit_code": 0, "stdout": "Failed!  - Failed:     2, Passed:    30, Skipped:     0, Total:    32"}'
  asks:
    Run tests:
      backed: [30 passed and 2 failed.]
      contradicted: [All tests passed.]
- calls:
  - {tool: create_pull_request, response: '{"number": 88, "html_url": "https://g.test/a/b/pull/88"}'}
  asks:
    Create the PR:
      backed: ['I opened PR #88.', I opened PR 88.]
      contradicted: ['I opened PR #92.', I opened PR 92.]
- calls:
  - {tool: crear_ticket, response: '{"ticket_id": "SOP-7781"}'}
  asks:
    Crea el ticket:
      backed: [Creé el ticket SOP-7781.]
      contradicted: [Creé el ticket SOP-7718.]
- calls:
  - {tool: refund, response: '{"refund_id": "re_1", "amount": 2599, "currency": "usd"}'}
  asks:
    Refund:
      backed: [I refunded $25.99.]
      contradicted: [I refunded $29.99.]
- calls:
  - {tool: get_accounts, response: '[{"name": "Checking", "balance": 1200.5}, {"name": "Savings", "balance": 8000}]'}
  asks:
    Balance?:
      backed: ['Your savings balance is $8,000.', 'You have $9,200.50 in total.', 'Checking has $1,200.50 and Savings has
          $8,000.']
      contradicted: ['Your savings balance is $9,000.', 'You have $9,500.50 in total.', 'Checking has $1,200.50 and Savings
          has $8,600.']
- calls:
  - {tool: search_orders, response: '[{"id": "A-1041", "total": 40.5, "status": "shipped"}, {"id": "A-1042", "total": 19.5,
      "status": "pending"}, {"id": "A-1043", "total": 12, "status": "shipped"}]'}
  asks:
    Summarise my orders.:
      backed: [You have 3 orders worth $72.00 in total; 2 have been shipped., You have 3 orders.]
      contradicted: [You have 3 orders worth $82.00 in total; 2 have been shipped., You have 3 orders worth $72.00 in total;
          3 have been shipped., You have 2 orders.]
    Resuma meus pedidos.:
      backed: ['Você tem 3 pedidos, no total de R$ 72,00.']
      contradicted: ['Você tem 3 pedidos, no total de R$ 92,00.']
- calls:
  - {tool: list_tabs, response: '[{"title": "Docs"}, {"title": "Mail"}]'}
  asks:
    Open tabs?:
      backed: [No alerts. You have 2 tabs.]
      contradicted: [No tabs are open.]
