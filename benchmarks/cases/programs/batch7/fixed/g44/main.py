import sys
out = sys.stdout.write
n, m = 4, 12
dx = [0, 0, 1, -1]
dy = [1, -1, 0, 0]
INF = 10**9
S, T = 36, 47
adj = [[] for _ in range(n*m)]
for x in range(n):
  for y in range(m):
    for d in range(4):
      a, b = x+dx[d], y+dy[d]
      if a < 0 or b < 0 or a >= n or b >= m: a, b = x, y
      if a == n-1 and 0 < b < m-1: adj[x*m+y].append((S, -100))
      else: adj[x*m+y].append((a*m+b, -1))
dp = [[0]*(n*m) for _ in range(2)]
t = 0
while t < 200:
  t += 1
  cur, pre = dp[t&1], dp[~t&1]
  for u in range(n*m):
    if u == T: continue
    cur[u] = -INF
    for v, w in adj[u]:
      if pre[v]+w > cur[u]: cur[u] = pre[v]+w
  if cur == pre: break
out("%d\n" % t)
for x in range(n):
  out(" ".join(str(dp[t&1][x*m+y]) for y in range(m))+"\n")
