import numpy as np
import math, time

#J = np.random.rand(16)
J = np.zeros(16)
theta=0.001
acts = {'n':-4,'s':4,'w':-1,'e':1}

def ok(s,a):
    if a=='n' and s<4: return False
    if a=='s' and s>11: return False
    if a=='w' and s%4==0: return False
    if a=='e' and s%4==3: return False
    return True

def f(s,a):
    return s+acts[a] if ok(s,a) else s

# def avg(s):
#     return sum(-1+J[f(s,a)] for a in acts)/4

mu = ['-']*16
i=0
while(True):
    d=[]
    for s in range(1,14):
        temp=J[s]
        lst=[(-1+J[f(s,a)],a) for a in acts]
        #print(s,lst)
        J[s],mu[s]=max(lst)
        d.append(math.fabs(temp-J[s]))
    i+=1
    print('iter',i,'delta',max(d))
    #time.sleep(1)
    if(max(d)<theta):
        break

print('FINAL')
print(J.reshape(4,4))
print(mu[0:4]);print(mu[4:8]);print(mu[8:12]);print(mu[12:16])
