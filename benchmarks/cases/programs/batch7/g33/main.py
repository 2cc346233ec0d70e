import numpy as np
import gymnasium as gym

moi_truong = gym.make('FrozenLake-v1')
mo_hinh = moi_truong.unwrapped.P

he_so = 0.99
SO_VONG = 600

# Khởi tạo bảng Q
bang_q = np.zeros((16, 4))

for vong in range(SO_VONG):
    q_cu = bang_q
    bang_q = np.zeros((16, 4))
    for s in mo_hinh:
        for a in mo_hinh[s]:
            for xac_suat, s_moi, thuong, xong in mo_hinh[s][a]:
                tuong_lai = 0 if xong else np.max(q_cu[s_moi])
                bang_q[s][a] += xac_suat * thuong + he_so * tuong_lai
    if np.all(np.abs(bang_q - q_cu) < 1e-7):
        print(f'Hội tụ ở vòng {vong}')
        break

# In kết quả
np.set_printoptions(precision=3)
print('V = max Q:')
print(bang_q.max(axis=1).reshape(4, 4))
ten = np.array(['L', 'D', 'R', 'U'])
print('Policy:')
print(ten[bang_q.argmax(axis=1)].reshape(4, 4))
